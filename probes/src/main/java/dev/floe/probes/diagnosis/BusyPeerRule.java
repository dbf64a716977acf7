package dev.floe.probes.diagnosis;

import dev.floe.probes.model.Phase;
import dev.floe.probes.model.QueueEntry;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Ranks that others wait for, and that are not waiting themselves. */
final class BusyPeerRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Integer> busy = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        BitSet maySend = awaitedByWildcards(graph);
        for (RankView view : graph.ranks()) {
            boolean computing = view.process().phase() == Phase.RUNNING
                    && view.stalls().isEmpty()
                    && !graph.stuck(Certainty.POSSIBLE).containsKey(view.rank())
                    && view.process().stage().equals("joined");
            if (!computing || (graph.stallsOn(view.rank()).isEmpty() && !maySend.get(view.rank()))) continue;
            busy.add(view.rank());
            Phrases.lastSeen(view).forEach(evidence::add);
            graph.stallsOn(view.rank()).forEach(stall -> evidence.add(stall.describe()));
        }
        if (busy.isEmpty()) return List.of();
        return List.of(new Finding(
                "busy-peer",
                Verdict.WAITING,
                busy,
                Phrases.ranks(busy, "is", "are") + " awaited, and busy with other work",
                evidence,
                "Nothing is wrong if that work ends. 'floe stacks "
                        + graph.job().name() + ":" + busy.getFirst() + "' shows what it is."));
    }

    /** The ranks that could end a native rank's wait for any source. */
    private static BitSet awaitedByWildcards(WaitGraph graph) {
        BitSet senders = new BitSet();
        for (RankView view : graph.isNative() ? graph.ranks() : List.<RankView>of()) {
            view.stalls().stream()
                    .flatMap(stall -> stall.entries().stream())
                    .filter(entry -> entry.isTagged() && entry.peer() == QueueEntry.ANY_SOURCE)
                    .forEach(entry -> graph.group(view, entry.context())
                            .flatMap(group -> group.sendersTo(view.rank()))
                            .ifPresent(senders::or));
        }
        return senders;
    }
}
