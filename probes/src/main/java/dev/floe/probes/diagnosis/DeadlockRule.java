package dev.floe.probes.diagnosis;

import dev.floe.engine.os.Text;
import dev.floe.probes.model.QueueEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Ranks that wait for each other, so that none of them can go on. */
final class DeadlockRule implements Rule {

    private static final int LONGEST_SHOWN = 8;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        NavigableMap<Integer, Stall> stuck = StuckRanks.of(graph, false);
        if (!stuck.isEmpty()) return List.of(certain(graph, stuck));
        if (graph.ranks().stream()
                .noneMatch(view -> view.threadSafe() || !view.polls().isEmpty())) return List.of();
        stuck = StuckRanks.of(graph, true);
        if (stuck.isEmpty()) return List.of();
        boolean polls = stuck.values().stream().anyMatch(Stall::polled);
        String unless =
                polls ? "a rank that polls goes on to something else" : "another thread of a thread-safe worker acts";
        String others = polls ? "what it does between its polls" : "what the other threads do";
        return List.of(new Finding(
                "possible-deadlock",
                Verdict.WAITING,
                List.copyOf(stuck.keySet()),
                shape(stuck) + ", unless " + unless,
                evidence(stuck),
                "See " + others + ", with 'floe stacks'."));
    }

    private static Finding certain(WaitGraph graph, NavigableMap<Integer, Stall> stuck) {
        String summary = (graph.job().isAlive() ? "" : "when the job ended: ") + shape(stuck);
        return new Finding(
                "deadlock",
                Verdict.DEADLOCK,
                List.copyOf(stuck.keySet()),
                summary,
                evidence(stuck),
                advice(stuck.values()));
    }

    private static List<String> evidence(NavigableMap<Integer, Stall> stuck) {
        Set<Integer> order = new LinkedHashSet<>();
        cycles(stuck).forEach(order::addAll);
        order.addAll(stuck.keySet());
        return order.stream()
                .map(stuck::get)
                .filter(Objects::nonNull)
                .map(Stall::describe)
                .toList();
    }

    private static String shape(NavigableMap<Integer, Stall> stuck) {
        List<List<Integer>> cycles = cycles(stuck);
        if (cycles.isEmpty())
            return Words.ranks(stuck.keySet(), "waits", "wait") + ", and no rank that could end the wait can go on";
        List<Integer> first = cycles.getFirst();
        String shape = first.size() == 1
                ? "rank " + first.getFirst() + " waits for itself"
                : Text.ranks(first) + " wait for each other in a cycle: " + arrows(first);
        if (cycles.size() > 1) shape += " (and " + Text.count(cycles.size() - 1L, "more cycle") + ")";
        Set<Integer> behind = new TreeSet<>(stuck.keySet());
        cycles.forEach(cycle -> cycle.forEach(behind::remove));
        return behind.isEmpty() ? shape : shape + "; " + Words.ranks(behind, "is", "are") + " stuck as well";
    }

    private static String arrows(List<Integer> cycle) {
        String shown = cycle.stream().limit(LONGEST_SHOWN).map(String::valueOf).collect(Collectors.joining(" -> "));
        return shown + (cycle.size() > LONGEST_SHOWN ? " -> ... -> " : " -> ") + cycle.getFirst();
    }

    // A stuck rank names at most one peer, so following the edges visits each rank once.
    private static List<List<Integer>> cycles(NavigableMap<Integer, Stall> stuck) {
        List<List<Integer>> cycles = new ArrayList<>();
        Set<Integer> seen = new HashSet<>();
        for (int start : stuck.keySet()) {
            List<Integer> path = new ArrayList<>();
            int rank = start;
            for (Stall stall = stuck.get(rank); stall != null && seen.add(rank); stall = stuck.get(rank)) {
                path.add(rank);
                rank = stall.peer().orElse(-1);
            }
            if (path.contains(rank)) cycles.add(path.subList(path.indexOf(rank), path.size()));
        }
        return cycles;
    }

    private static String advice(Collection<Stall> stalls) {
        List<QueueEntry> entries =
                stalls.stream().map(Stall::entry).filter(Objects::nonNull).toList();
        if (stalls.stream().anyMatch(stall -> stall.process().stage().equals("closing"))) {
            return "A rank is closing the job while another still expects something of it. Match every send, receive and collective before the job closes.";
        }
        if (entries.stream().anyMatch(QueueEntry::isCollective)) {
            return "Every rank of a group must reach the same collectives in the same order, and must not need a message that is sent only after one.";
        }
        if (!entries.isEmpty() && entries.stream().allMatch(QueueEntry::isSending)) {
            return "A large or synchronous send ends only when its receive is posted. Post the receive first with ireceive, or let one side receive first.";
        }
        return "Check the peers and tags at these lines. If they are right, let one rank send first, or use ireceive and await it after the send.";
    }
}
