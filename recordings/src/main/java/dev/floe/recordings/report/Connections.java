package dev.floe.recordings.report;

import dev.floe.probes.model.Traffic;
import dev.floe.recordings.event.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One process's connections by socket address: a service's clients, or a client's servers. */
final class Connections {
    /** Stands for a connection whose number is not known. */
    static final int UNKNOWN = 1;

    /** This process's end of one. Recordings of format 1 have only its numbers. */
    static final class End {
        final int worker;
        final int peer;
        final int connection;
        String label;
        String role = "peer";
        String state = "";
        long heldBack;
        Traffic traffic = Traffic.NONE;
        final LongSummaryStatistics waits = new LongSummaryStatistics();
        private long seenAt;

        private End(Event event) {
            worker = event.integer("worker");
            peer = event.integer("peer");
            connection = event.integer("connection");
            label = "endpoint " + peer;
        }

        String name() {
            return Connections.name(role, label);
        }
    }

    // Each worker numbers its own peers.
    private final Map<Integer, List<End>> byPeer = new TreeMap<>();
    private boolean hasClients;
    private boolean hasServers;
    private boolean hasOtherRanks = true;
    /** Gives {@code client 10.0.0.7:40112}. */
    static String name(String role, String label) {
        return role.equals("peer") ? label : role + " " + label.replaceFirst(".* at ", "");
    }

    /** Takes any event that has a worker, a peer and a connection. */
    void notice(Event event) {
        if (event.integer("connection") > 0) end(event);
    }

    void addStatistics(Event event) {
        End end = end(event);
        if (event.start() < end.seenAt) return;
        end.seenAt = event.start();
        end.label = event.text("label");
        end.state = event.text("state");
        end.heldBack = event.number("heldBack");
        if (event.fields().containsKey("dialled")) end.role = event.number("dialled") != 0 ? "server" : "client";
        hasClients |= end.role.equals("client");
        hasServers |= end.role.equals("server");
    }

    /** Called after the last event. */
    void finish(int jobSize, List<Messages.Carried> flows, Collection<Waiting> waits) {
        hasOtherRanks = jobSize > 1;
        for (Messages.Carried carried : flows)
            find(carried.worker(), carried.flow().peer())
                    .ifPresent(end -> end.traffic = end.traffic.plus(carried.traffic()));
        for (Waiting wait : waits) of(wait).ifPresent(end -> end.waits.accept(wait.nanos()));
    }

    private End end(Event event) {
        return find(event.integer("worker"), event.integer("peer")).orElseGet(() -> {
            End end = new End(event);
            byPeer.computeIfAbsent(end.peer, _ -> new ArrayList<>(1)).add(end);
            return end;
        });
    }

    private Optional<End> find(int worker, int peer) {
        return withPeer(peer).filter(end -> end.worker == worker).findFirst();
    }

    private Stream<End> withPeer(int peer) {
        return byPeer.getOrDefault(peer, List.of()).stream();
    }

    /** A wait does not name its worker, and an unfinished one not even its connection, but its words tell the endpoint. */
    Optional<End> of(Waiting wait) {
        if (wait.connection() <= 0) return Optional.empty();
        List<End> ends = withPeer(wait.peer())
                .filter(end -> wait.connection() == UNKNOWN || wait.connection() == end.connection)
                .toList();
        return ends.size() == 1
                ? Optional.of(ends.getFirst())
                : ends.stream()
                        .filter(end -> end.label.contains(" at ") && (wait.operation() + " ").contains(end.label + " "))
                        .findFirst();
    }

    /** Whether a thread only waits for what a client may ask next. */
    boolean awaitsClient(Waiting wait) {
        if (wait.outbound() || !(wait.isUnfinished() || wait.step().equals("unmatched"))) return false;
        // With no other peer, only a first client could end the wait.
        if (wait.peer() < 0) return hasClients || !(hasServers || hasOtherRanks);
        // A client that came and went between two samples has no known role.
        return hasClients && of(wait).filter(end -> !end.role.equals("server")).isPresent();
    }

    Stream<End> all() {
        return byPeer.values().stream().flatMap(List::stream);
    }

    boolean isEmpty() {
        return byPeer.isEmpty();
    }
}
