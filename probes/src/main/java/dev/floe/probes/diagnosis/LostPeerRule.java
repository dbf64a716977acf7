package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Peers that have closed the job while others wait for them, and connections that have failed. */
final class LostPeerRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        // In MPI a wait for a rank that has finalized never ends, which is a deadlock.
        if (graph.isNative()) return List.of();
        return Stream.concat(closed(graph).stream(), failed(graph).stream()).toList();
    }

    private static Optional<Finding> closed(WaitGraph graph) {
        List<Integer> peers = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (Stall stall : graph.stalls()) {
            int peer = stall.peer().orElse(-1);
            // A frozen rank's close is only its exception's way out, and the freeze has its own finding.
            if (graph.isIn(peer, Phase.FROZEN)) continue;
            if (graph.isIn(peer, Phase.DEAD) && graph.isIn(stall.rank(), Phase.DEAD)) continue;
            boolean closing = graph.rank(peer)
                    .filter(view -> view.process().stage().equals("closing"))
                    .isPresent();
            if ((closing || graph.hasClosed(peer)) && !stall.process().stage().equals("closing")) {
                peers.add(peer);
                evidence.add(stall.describe());
                if (closing)
                    graph.rank(peer)
                            .flatMap(view -> undelivered(view, stall.rank()))
                            .ifPresent(evidence::add);
            }
        }
        if (peers.isEmpty()) return Optional.empty();
        // A peer that has only just closed may have its last message on the way.
        boolean lasting = peers.stream()
                .anyMatch(peer -> graph.hasClosed(peer)
                        && graph.earlier()
                                .map(earlier -> earlier.hasClosed(peer)
                                        && !earlier.stallsOn(peer).isEmpty())
                                .orElse(true));
        List<String> faults = faultsOf(graph, peers);
        evidence.addAll(faults);
        return Optional.of(new Finding(
                "peer-closed",
                lasting ? Verdict.PEER_DEAD : Verdict.WAITING,
                peers,
                Phrases.ranks(peers, "has", "have") + " already closed the job",
                evidence,
                faults.isEmpty()
                        ? "A rank that has closed sends and receives no more. Match every message before the job closes."
                        : "Look at the fault first: 'floe inspect' shows its report under errors."));
    }

    private static List<String> faultsOf(WaitGraph graph, List<Integer> peers) {
        return peers.stream()
                .distinct()
                .flatMap(peer -> graph.rank(peer).stream())
                .flatMap(view -> Phrases.faults(view).stream())
                .toList();
    }

    private static Optional<String> undelivered(RankView closer, int peer) {
        return closer.queue().stream()
                .filter(entry -> entry.isSending() && entry.isTagged() && entry.peer() == peer)
                .findFirst()
                .map(entry -> "rank " + closer.rank() + " is still in close, until rank " + peer + " receives "
                        + Phrases.tag(entry) + " or its time is up");
    }

    private static Optional<Finding> failed(WaitGraph graph) {
        List<Integer> peers = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            view.endpoints().forEach((peer, endpoint) -> {
                boolean explained = graph.isIn(peer, Phase.DEAD) || graph.isIn(peer, Phase.FROZEN);
                if (endpoint.state().equals("failed") && !explained) {
                    peers.add(peer);
                    evidence.add("rank " + view.rank() + " lost rank " + peer + ": " + endpoint.cause());
                }
            });
        }
        if (peers.isEmpty()) return Optional.empty();
        return Optional.of(new Finding(
                "peer-lost",
                Verdict.PEER_DEAD,
                peers,
                "the connection to " + Text.ranks(peers) + " has failed",
                evidence,
                "Check that the rank is alive ('floe ps --hosts'), and the network between the hosts."));
    }
}
