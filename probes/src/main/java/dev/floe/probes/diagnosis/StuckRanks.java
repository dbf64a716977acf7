package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.WaitSchema.Mode;
import dev.floe.probes.model.Phase;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Finds the ranks that nobody can release. Every rank that might still act is free, and so is every rank with a wait
 * whose needs free ranks can meet; what remains is stuck. It knows only needs, whoever wrote the state.
 */
final class StuckRanks {
    /** A wait with needs that free ranks have not yet met. */
    private static final class Waiter {
        final int rank;
        int unmet;

        Waiter(int rank) {
            this.rank = rank;
        }
    }

    /** A need, which the ranks in one collective share, so that it is followed only once. */
    private static final class Shared {
        final List<Waiter> waiters = new ArrayList<>();
        int ranksLacking;
    }

    private final WaitGraph graph;
    private final NavigableMap<Integer, Stall> stuck = new TreeMap<>();
    private final Map<Need, Shared> needs = new HashMap<>();
    private final Map<Integer, List<Shared>> needsByRank = new HashMap<>();

    private StuckRanks(WaitGraph graph) {
        this.graph = graph;
    }

    /** The stuck ranks, each with its first wait. */
    static NavigableMap<Integer, Stall> of(WaitGraph graph, Certainty certainty) {
        StuckRanks search = new StuckRanks(graph);
        List<Evidence> kinds = List.of(new FrameEvidence(graph, certainty), new MessageEvidence(graph, certainty));
        for (RankView view : graph.ranks()) {
            kinds.stream()
                    .filter(evidence -> evidence.covers(view))
                    .findFirst()
                    .ifPresent(evidence -> search.add(view, evidence));
        }
        search.release();
        return search.stuck;
    }

    private void add(RankView view, Evidence evidence) {
        List<Stall> stalls = evidence.holding(view);
        List<List<Need>> needed = stalls.stream()
                .map(stall -> lasts(stall) ? evidence.needs(view, stall) : List.<Need>of())
                .toList();
        if (stalls.isEmpty() || needed.stream().anyMatch(List::isEmpty)) return;
        stuck.put(view.rank(), stalls.getFirst());
        for (List<Need> ofOneWait : needed) {
            Waiter waiter = new Waiter(view.rank());
            waiter.unmet = ofOneWait.size();
            for (Need need : ofOneWait)
                needs.computeIfAbsent(need, this::share).waiters.add(waiter);
        }
    }

    private boolean lasts(Stall stall) {
        if (stall.waiting().timed() || stall.waiting().mode() == Mode.UNKNOWN) return false;
        // In a job that has ended, only a wait that had begun before the first rank died says anything about the cause.
        return graph.isAlive()
                ? stall.process().phase() == Phase.RUNNING
                : stall.waiting().since() < graph.firstDeath();
    }

    private Shared share(Need need) {
        Shared shared = new Shared();
        shared.ranksLacking = need.all() ? need.ranks().cardinality() : 1;
        need.ranks().stream()
                .forEach(rank -> needsByRank
                        .computeIfAbsent(rank, _ -> new ArrayList<>())
                        .add(shared));
        return shared;
    }

    private void release() {
        Deque<Integer> free = new ArrayDeque<>();
        for (int rank = 0; rank < graph.job().size(); rank++) {
            if (!stuck.containsKey(rank)) free.add(rank);
        }
        while (!free.isEmpty()) {
            int rank = free.remove();
            if (graph.hasLeft(rank)) continue;
            for (Shared need : needsByRank.getOrDefault(rank, List.of())) {
                if (--need.ranksLacking != 0) continue;
                for (Waiter waiter : need.waiters) {
                    if (--waiter.unmet == 0 && stuck.remove(waiter.rank) != null) free.add(waiter.rank);
                }
            }
        }
    }
}
