package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.OldRequest;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Messages and requests that pile up in a worker of the engine. */
final class BacklogRule implements Rule {
    private static final int MANY_MESSAGES = 1000;
    private static final long BEHIND_MILLIS = 1000;
    private static final long NEGLECTED_MILLIS = 2000;
    private static final int MANY_REQUESTS = 100;
    private static final long LEAKED_MILLIS = 5000;

    /** Requests that began in this many different seconds are no single batch. */
    private static final int SECONDS_OF_GROWTH = 4;

    private static final int MAX_PEERS_SHOWN = 5;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Finding> findings = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            ProcessState process = view.process();
            if (process.isNative() || process.phase() != Phase.RUNNING || process.hasClosed()) continue;
            unreceived(view, graph.connections()).ifPresent(findings::add);
            unsent(process).ifPresent(findings::add);
            leaked(process).ifPresent(findings::add);
        }
        return findings;
    }

    /** The unreceived messages of clients, if the oldest has waited long. Their budget may keep them few. */
    static List<QueueEntry> neglectedCalls(ProcessState process) {
        if (process.isNative()) return List.of();
        Set<List<Integer>> clients = process.endpoints().stream()
                .filter(endpoint -> endpoint.connection() != 0 && !endpoint.dialled())
                .map(endpoint -> List.of(endpoint.worker(), endpoint.peer()))
                .collect(Collectors.toSet());
        if (clients.isEmpty()) return List.of();
        List<QueueEntry> calls = process.queues().stream()
                .filter(entry -> entry.isUnexpected() && clients.contains(List.of(entry.worker(), entry.peer())))
                .toList();
        return calls.isEmpty() || process.age(calls.getFirst().since()) < NEGLECTED_MILLIS ? List.of() : calls;
    }

    private static Optional<Finding> unreceived(RankView view, Connections connections) {
        ProcessState process = view.process();
        List<QueueEntry> messages =
                process.queues().stream().filter(QueueEntry::isUnexpected).toList();
        if (messages.size() < MANY_MESSAGES || process.age(messages.getFirst().since()) < BEHIND_MILLIS)
            messages = neglectedCalls(process);
        if (messages.isEmpty()) return Optional.empty();
        List<String> evidence = new ArrayList<>(byPeer(process, messages, "from"));
        evidence.addAll(connections.placesAtWork(process));
        return Optional.of(Finding.waiting(
                "backlog",
                view.rank(),
                "is " + (view.hasFullQueues() ? "at least " : "") + Text.count(messages.size(), "message") + " behind",
                evidence,
                "Receive faster or with the tags that arrive, or let the senders wait for an answer now and then."));
    }

    /** Between ranks, {@link SlowReceiverRule} says this. */
    private static Optional<Finding> unsent(ProcessState process) {
        List<QueueEntry> held = process.queues().stream()
                .filter(entry -> SlowReceiverRule.isHeld(entry)
                        && (entry.worker() != process.jobWorkerId() || entry.peer() >= process.size()))
                .toList();
        if (held.isEmpty() || process.age(held.getFirst().since()) < BEHIND_MILLIS) return Optional.empty();
        return Optional.of(Finding.waiting(
                "backlog",
                process.rank(),
                "has " + Text.count(held.size(), "send") + " that its peers have not taken",
                byPeer(process, held, "to"),
                "'floe why' on the peer shows what it does instead."));
    }

    private static Optional<Finding> leaked(ProcessState process) {
        // Receives with one tag are taken in turn, as by a server that keeps some posted.
        Stream<QueueEntry> unmatched = process.queues().stream().filter(entry -> entry.isPosted() && entry.isTagged());
        Stream<List<QueueEntry>> piles = groups(unmatched)
                .filter(pile -> pile.stream().map(QueueEntry::tag).distinct().count() >= MANY_REQUESTS);
        Stream<QueueEntry> unended = process.oldRequests().stream()
                .filter(OldRequest::done)
                .map(OldRequest::entry)
                .sorted(Comparator.comparingLong(QueueEntry::since));
        List<QueueEntry> leaked = Stream.concat(piles, groups(unended))
                .filter(pile -> hasGrownForLong(process, pile))
                .flatMap(List::stream)
                .toList();
        if (leaked.isEmpty()) return Optional.empty();
        return Optional.of(
                new Finding(
                        "request-leak",
                        Verdict.HEALTHY,
                        List.of(process.rank()),
                        "rank " + process.rank() + " likely leaks requests: at least " + leaked.size()
                                + " have piled up and were not ended",
                        byPeer(process, leaked, "with"),
                        "Nothing is wrong if they are awaited later. Otherwise end each with await, whenDone or toFuture, and cancel a receive whose message is no longer expected."));
    }

    private static boolean hasGrownForLong(ProcessState process, List<QueueEntry> pile) {
        return pile.size() >= MANY_REQUESTS
                && process.age(pile.getFirst().since()) >= LEAKED_MILLIS
                && pile.stream().map(entry -> entry.since() / 1000).distinct().count() >= SECONDS_OF_GROWTH;
    }

    /** The entries of each peer, in their order. */
    private static Stream<List<QueueEntry>> groups(Stream<QueueEntry> entries) {
        return entries.collect(Collectors.groupingBy(entry -> List.of(entry.worker(), entry.peer()))).values().stream();
    }

    private static List<String> byPeer(ProcessState process, List<QueueEntry> entries, String preposition) {
        return groups(entries.stream())
                .sorted(Comparator.comparingInt(its -> -its.size()))
                .limit(MAX_PEERS_SHOWN)
                .map(its -> {
                    QueueEntry oldest = its.getFirst();
                    return its.size() + " " + preposition + " "
                            + Phrases.endpoint(process, oldest.worker(), oldest.peer()) + "; the oldest, with "
                            + Phrases.tag(oldest) + ", is " + Text.millis(process.age(oldest.since())) + " old"
                            + Phrases.startedAt(its);
                })
                .toList();
    }
}
