package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How one rank reaches a peer, and why.
 *
 * @param endpoint absent until the two have talked, since a connection is made on first use
 * @param candidates the transports by priority, with the chosen one among them
 * @param variables those that would change the transport or the protocol
 */
public record Explanation(
        ProcessState process,
        int peer,
        Optional<EndpointState> endpoint,
        List<Candidate> candidates,
        List<VariableState> variables) {
    /** A transport, and why it was chosen or not. */
    public record Candidate(String transport, long priority, boolean chosen, String reason) {}

    /** Explains one connection, of whichever worker. */
    public static Explanation of(ProcessState process, EndpointState endpoint) {
        return of(process, endpoint.peer(), Optional.of(endpoint));
    }

    /** Of several workers that have such a peer, it takes the job's. */
    public static Explanation of(ProcessState process, int peer) {
        int worker = process.jobWorkerId();
        Optional<EndpointState> endpoint = process.endpoints().stream()
                .filter(each -> each.peer() == peer)
                .min(Comparator.comparing(each -> each.worker() != worker));
        return of(process, peer, endpoint);
    }

    private static Explanation of(ProcessState process, int peer, Optional<EndpointState> endpoint) {
        return new Explanation(process, peer, endpoint, candidates(process, endpoint), variables(process, endpoint));
    }

    private static List<Candidate> candidates(ProcessState process, Optional<EndpointState> endpoint) {
        Map<String, String> reasons = new HashMap<>();
        endpoint.ifPresent(known -> known.rejected().forEach(loser -> reasons.put(loser.transport(), loser.reason())));
        String chosen = endpoint.filter(known -> !known.inboundOnly())
                .map(EndpointState::transport)
                .orElse("");
        endpoint.filter(EndpointState::inboundOnly)
                .ifPresent(
                        known -> reasons.put(known.transport(), "the peer sends over it; this rank has not sent yet"));
        List<Candidate> candidates = new ArrayList<>();
        for (ComponentState component : process.components()) {
            if (!component.framework().equals("transport")) continue;
            boolean won = component.name().equals(chosen);
            String reason = won
                    ? "the highest priority of those that reach the peer"
                    : reasons.getOrDefault(component.name(), reason(component, chosen));
            candidates.add(new Candidate(component.name(), component.priority(), won, reason));
        }
        candidates.sort(Comparator.comparingLong(Candidate::priority).reversed());
        return List.copyOf(candidates);
    }

    private static String reason(ComponentState component, String chosen) {
        if (Set.of("excluded", "rejected", "failed").contains(component.state())) return component.reason();
        return chosen.isEmpty() ? "not tried yet" : "a lower priority than " + chosen;
    }

    private static List<VariableState> variables(ProcessState process, Optional<EndpointState> endpoint) {
        Set<String> names = new HashSet<>(Set.of("transport"));
        endpoint.ifPresent(known -> known.routes().forEach(route -> names.add(route.variable())));
        return process.variables().stream()
                .filter(variable -> names.contains(variable.name()))
                .toList();
    }

    /** The protocol table, by service and size. */
    public List<RouteState> routes() {
        return endpoint.stream()
                .flatMap(known -> known.routes().stream())
                .sorted(Comparator.comparing(
                                (RouteState route) -> !route.service().equals("tag"))
                        .thenComparing(RouteState::service)
                        .thenComparingLong(RouteState::minBytes))
                .toList();
    }

    /** Says how many of the rendezvous took one copy instead of two, if any did. */
    public Optional<String> singleCopies() {
        return endpoint.filter(known -> known.singleCopiesSent() + known.singleCopiesReceived() > 0)
                .map(known -> "Of the rendezvous, " + known.singleCopiesSent() + " sent and "
                        + known.singleCopiesReceived() + " received went by a single copy.");
    }

    /** The route that a tagged message of this size takes. */
    public Optional<RouteState> routeFor(long bytes) {
        return routes().stream()
                .filter(route -> route.service().equals("tag") && route.covers(bytes))
                .findFirst();
    }
}
