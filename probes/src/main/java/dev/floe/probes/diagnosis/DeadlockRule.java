package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.CollectiveCall;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.os.Grouping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks that wait for each other, so that none of them can go on. */
final class DeadlockRule implements Rule {

    static final String POSSIBLE = "possible-deadlock";

    private static final int MAX_SHOWN_LENGTH = 8;

    /** The stuck ranks, each with the wait that holds it and, if there is one, the rank that it waits for. */
    private record Knot(NavigableMap<Integer, Stall> stalls, Map<Integer, Integer> awaited) {}

    @Override
    public List<Finding> apply(WaitGraph graph) {
        NavigableMap<Integer, Stall> stuck = graph.deadlocked();
        if (!stuck.isEmpty()) return List.of(certain(graph, knot(graph, stuck)));
        stuck = graph.stuck(Certainty.POSSIBLE);
        return stuck.isEmpty() ? List.of() : List.of(possible(graph, knot(graph, stuck)));
    }

    private static Finding certain(WaitGraph graph, Knot knot) {
        String summary = (graph.isAlive() ? "" : "when the job ended: ") + shape(graph, knot);
        return new Finding(
                "deadlock",
                Verdict.DEADLOCK,
                List.copyOf(knot.stalls.keySet()),
                summary,
                evidence(graph, knot),
                DeadlockAdvice.of(graph, knot.stalls.values()));
    }

    private static Finding possible(WaitGraph graph, Knot knot) {
        String unless = "a request has matched in a way that the counts do not show";
        String others = "where the ranks are";
        List<RankView> views = knot.stalls.keySet().stream()
                .flatMap(rank -> graph.rank(rank).stream())
                .toList();
        if (knot.stalls.values().stream().anyMatch(Stall::polled)
                && views.stream().noneMatch(RankView::threadSafe)) {
            unless = "a rank that polls goes on to something else";
            others = "what it does between its polls";
        } else if (!graph.isNative() && knot.stalls.values().stream().anyMatch(Stall::polled)) {
            unless = "a thread that does not wait for these requests goes on to send";
            others = "whether their threads wait";
        } else if (views.stream().anyMatch(RankView::mayHaveFreeThread)) {
            unless = graph.isNative()
                    ? "another of the program's threads calls MPI"
                    : "another thread of a thread-safe worker acts";
            others = "what the other threads do";
        } else if (views.stream().anyMatch(RankView::isListening)) {
            unless = "a caller of a listener makes a rank act";
        } else if (views.stream().anyMatch(RankView::reacts)) {
            unless = "a handler or a callback acts";
        }
        return new Finding(
                POSSIBLE,
                Verdict.WAITING,
                List.copyOf(knot.stalls.keySet()),
                shape(graph, knot) + ", unless " + unless,
                evidence(graph, knot),
                "See " + others + ", with 'floe stacks'.");
    }

    // Of a wait's requests, the one to tell is one that names a rank which will never come.
    private static Knot knot(WaitGraph graph, NavigableMap<Integer, Stall> stuck) {
        Knot knot = new Knot(new TreeMap<>(stuck), new HashMap<>());
        stuck.forEach((rank, stall) -> {
            for (QueueEntry entry : stall.entries()) {
                OptionalInt lost = awaitedRanks(graph, stall, entry)
                        .filter(peer -> stuck.containsKey(peer) || graph.hasLeft(peer))
                        .findFirst();
                if (lost.isEmpty()) continue;
                knot.stalls.put(rank, stall.ledBy(entry));
                knot.awaited.put(rank, lost.getAsInt());
                break;
            }
        });
        return knot;
    }

    private static IntStream awaitedRanks(WaitGraph graph, Stall stall, QueueEntry entry) {
        if (!entry.isWholeCollective())
            return entry.step().equals(QueueEntry.TRANSFERRING) ? IntStream.empty() : IntStream.of(entry.peer());
        return graph.rank(stall.rank())
                .flatMap(view -> graph.group(view, entry.context()))
                .map(group -> group.absentFrom(entry.ordinal(), CollectiveCall.of(entry)).stream())
                .orElseGet(IntStream::empty);
    }

    private static List<String> evidence(WaitGraph graph, Knot knot) {
        Set<Integer> order = new LinkedHashSet<>();
        cycles(knot).forEach(order::addAll);
        order.addAll(knot.stalls.keySet());
        Map<Boolean, List<Stall>> finalizing = order.stream()
                .map(knot.stalls::get)
                .filter(Objects::nonNull)
                .collect(Collectors.partitioningBy(stall -> graph.hasLeft(stall.rank())));
        List<String> evidence = new ArrayList<>(finalizing.getOrDefault(false, List.of()).parallelStream()
                .map(Stall::describe)
                .toList());
        if (graph.isNative()) graph.ranks().forEach(view -> evidence.addAll(neverReceived(view, knot.stalls.keySet())));
        finalizing.getOrDefault(true, List.of()).forEach(stall -> evidence.add(stall.describe()));
        return evidence;
    }

    /** Sends to or from a stuck rank that have returned, although no receive has matched them. */
    private static List<String> neverReceived(RankView receiver, Set<Integer> stuck) {
        Stream<QueueEntry> unmatched = receiver.queue().stream()
                .filter(message -> message.isUnexpected() && message.step().equals(QueueEntry.UNMATCHED))
                .filter(message -> stuck.contains(receiver.rank()) || stuck.contains(message.peer()));
        return Grouping.by(unmatched, message -> List.of(message.peer(), message.context(), message.tag()))
                .values()
                .stream()
                .map(messages -> {
                    QueueEntry last = messages.getFirst();
                    return "rank " + receiver.rank() + " has not received "
                            + (messages.size() >= QueueEntry.MAX_ALIKE ? "at least " : "")
                            + Text.count(messages.size(), "message") + " with " + Phrases.tag(last) + " that "
                            + Phrases.peer(last) + " sent" + Phrases.onGroup(receiver.process(), last)
                            + Phrases.origin(last);
                })
                .toList();
    }

    private static String shape(WaitGraph graph, Knot knot) {
        List<List<Integer>> cycles = cycles(knot);
        if (cycles.isEmpty()) return withoutCycle(graph, knot);
        List<Integer> first = cycles.getFirst();
        String shape = first.size() == 1
                ? "rank " + first.getFirst() + " waits for itself"
                : Text.ranks(first) + " wait for each other in a cycle: " + arrows(first);
        if (cycles.size() > 1) shape += " (and " + Text.count(cycles.size() - 1L, "more cycle") + ")";
        Set<Integer> behind = new TreeSet<>(knot.stalls.keySet());
        cycles.forEach(cycle -> cycle.forEach(behind::remove));
        return behind.isEmpty() ? shape : shape + "; " + Phrases.ranks(behind, "is", "are") + " stuck as well";
    }

    private static String withoutCycle(WaitGraph graph, Knot knot) {
        List<Integer> waiting = knot.stalls.keySet().stream()
                .filter(rank -> !graph.hasLeft(rank))
                .toList();
        List<Integer> gone =
                knot.awaited.values().stream().filter(graph::hasLeft).toList();
        if (gone.isEmpty())
            gone = graph.ranks().stream()
                    .map(RankView::rank)
                    .filter(graph::hasLeft)
                    .toList();
        if (!graph.isNative() || gone.isEmpty() || waiting.isEmpty())
            return Phrases.ranks(knot.stalls.keySet(), "waits", "wait")
                    + ", and no rank that could end the wait can go on";
        return Phrases.ranks(waiting, "waits", "wait") + " in vain: " + Phrases.ranks(gone, "has", "have")
                + " gone on to MPI_Finalize";
    }

    private static String arrows(List<Integer> cycle) {
        String shown =
                cycle.stream().limit(MAX_SHOWN_LENGTH).map(String::valueOf).collect(Collectors.joining(" -> "));
        return shown + (cycle.size() > MAX_SHOWN_LENGTH ? " -> ... -> " : " -> ") + cycle.getFirst();
    }

    // A stuck rank names at most one peer, so following the edges visits each rank once.
    private static List<List<Integer>> cycles(Knot knot) {
        List<List<Integer>> cycles = new ArrayList<>();
        Set<Integer> seen = new HashSet<>();
        for (int start : knot.stalls.keySet()) {
            List<Integer> path = new ArrayList<>();
            int rank = start;
            while (knot.stalls.containsKey(rank) && seen.add(rank)) {
                path.add(rank);
                rank = knot.awaited.getOrDefault(rank, -1);
            }
            if (path.contains(rank)) cycles.add(path.subList(path.indexOf(rank), path.size()));
        }
        return cycles;
    }
}
