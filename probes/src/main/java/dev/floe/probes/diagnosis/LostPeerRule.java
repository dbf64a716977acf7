package dev.floe.probes.diagnosis;

import dev.floe.probes.model.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Peers that have closed the job while others wait for them, and connections that have failed. */
final class LostPeerRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        return Stream.concat(closed(graph).stream(), failed(graph).stream()).toList();
    }

    private static Optional<Finding> closed(WaitGraph graph) {
        List<Integer> peers = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (Stall stall : graph.stalls()) {
            int peer = stall.peer().orElse(-1);
            boolean closing = graph.rank(peer)
                    .filter(view -> view.process().stage().equals("closing")
                            && !view.stalls().isEmpty())
                    .isPresent();
            if ((closing || graph.hasClosed(peer)) && !stall.process().stage().equals("closing")) {
                peers.add(peer);
                evidence.add(stall.describe());
            }
        }
        if (peers.isEmpty()) return Optional.empty();
        // Whether such a wait can still end is for the deadlock rule to say: a last message may be on the way.
        return Optional.of(new Finding(
                "peer-closed",
                Verdict.WAITING,
                peers,
                Words.ranks(peers, "has", "have") + " already closed the job",
                evidence,
                "A rank that has closed sends and receives no more. Match every message before the job closes."));
    }

    private static Optional<Finding> failed(WaitGraph graph) {
        List<Integer> peers = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            view.endpoints().forEach((peer, endpoint) -> {
                boolean explained = graph.rank(peer)
                        .filter(other -> other.process().phase() == Phase.DEAD)
                        .isPresent();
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
                "the connection to " + Words.ranks(peers) + " has failed",
                evidence,
                "Check that the rank is alive ('floe ps --hosts'), and the network between the hosts."));
    }
}
