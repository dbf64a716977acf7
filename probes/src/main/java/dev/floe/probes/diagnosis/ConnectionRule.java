package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.OldRequestSchema.Holder;
import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Connections.End;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.OldRequest;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Traffic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows a wait across a connection by socket address, to what the other process does. An idle service also waits for its
 * peers, so a wait counts only where the other end is stuck, or where a client has asked more than it was answered.
 */
final class ConnectionRule implements Rule {
    private static final long STUCK_MILLIS = 2000;
    private static final long UNANSWERED_MILLIS = 5000;
    private static final int MAX_CYCLE = 64;
    private static final int MAX_FINDINGS = 16;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        return graph.ranks().stream()
                .filter(view -> view.process().phase() == Phase.RUNNING)
                .flatMap(view -> findings(graph.connections(), view.process()))
                .limit(MAX_FINDINGS)
                .toList();
    }

    private static Stream<Finding> findings(Connections connections, ProcessState process) {
        List<End> ends = connections.endsIn(process);
        if (ends.isEmpty()) return Stream.empty();
        Map<List<Integer>, List<QueueEntry>> pending = process.queues().stream()
                .filter(entry -> !entry.isUnexpected() && process.age(entry.since()) >= STUCK_MILLIS)
                .collect(Collectors.groupingBy(entry -> List.of(entry.worker(), entry.peer())));
        Set<QueueEntry> awaited = Stream.concat(
                        ends.getFirst().stalls().stream().flatMap(stall -> stall.entries().stream()),
                        process.oldRequests().stream()
                                .filter(request -> request.holder() == Holder.FUTURE)
                                .map(OldRequest::entry))
                .collect(Collectors.toCollection(() -> new TreeSet<>(
                        Comparator.comparingInt(QueueEntry::worker).thenComparingLong(QueueEntry::id))));
        return ends.stream().flatMap(end -> {
            List<QueueEntry> old = pending.getOrDefault(
                    List.of(end.worker().id(), end.endpoint().peer()), List.of());
            if (old.isEmpty()) return Stream.empty();
            return cycle(connections, end)
                    .or(() -> stuckPeer(connections, end, old))
                    .or(() -> unanswered(connections, end, replies(connections, end, old, awaited)))
                    .stream();
        });
    }

    /** Plain workers that are each blocked on the next. A thread-safe one may have a thread that just reads. */
    private static Optional<Finding> cycle(Connections connections, End start) {
        List<String> evidence = new ArrayList<>();
        End end = start;
        for (int step = 0; step < MAX_CYCLE; step++) {
            Stall stall = blockedOn(end).orElse(null);
            End other = connections.otherEnd(end).orElse(null);
            if (stall == null || other == null || !isQuiet(end, other)) break;
            evidence.add(end.name() + ": " + stall.describe());
            if (other.isOfSameWorkerAs(start)) {
                return Optional.of(new Finding(
                        DeadlockRule.POSSIBLE,
                        Verdict.WAITING,
                        List.of(start.process().rank()),
                        Text.count(evidence.size(), "worker")
                                + " wait for each other across their connections, unless a handler, a callback or a new caller acts",
                        evidence,
                        "Check the tags at these lines. If they are right, let one side send first."));
            }
            end = connections.endsIn(other.process()).stream()
                    .filter(next ->
                            next.isOfSameWorkerAs(other) && blockedOn(next).isPresent())
                    .findFirst()
                    .orElse(null);
            if (end == null) break;
        }
        return Optional.empty();
    }

    private static Optional<Stall> blockedOn(End end) {
        if (end.worker().threadSafe()
                || end.worker().runsUserCode()
                || end.worker().hasDeadlines()
                || end.process().phase() != Phase.RUNNING) return Optional.empty();
        return stallsOn(end)
                .filter(stall -> !stall.waiting().timed() && stall.millis() >= STUCK_MILLIS)
                .findFirst();
    }

    private static Stream<Stall> stallsOn(End end) {
        return end.stalls().stream()
                .filter(stall -> stall.waiting().worker() == end.worker().id()
                        && stall.entries().stream()
                                .anyMatch(
                                        entry -> entry.peer() == end.endpoint().peer()));
    }

    private static boolean isQuiet(End one, End other) {
        return one.endpoint().framesSent() == other.endpoint().framesReceived()
                && one.endpoint().framesReceived() == other.endpoint().framesSent();
    }

    private static Optional<Finding> stuckPeer(Connections connections, End end, List<QueueEntry> old) {
        End other = connections.otherEnd(end).orElse(null);
        if (other == null || !BlockedWorkerRule.isBlocked(other.process(), other.worker())) return Optional.empty();
        List<String> evidence = new ArrayList<>(describe(end, old));
        BlockedWorkerRule.stacks(connections, other.process())
                .forEach(line -> evidence.add(other.name() + ": " + line));
        return Optional.of(Finding.waiting(
                "blocked-handler",
                end.process().rank(),
                "waits for " + other.name() + ", which " + BlockedWorkerRule.describe(other.process(), other.worker()),
                evidence,
                BlockedWorkerRule.ADVICE));
    }

    /** Whether a client may be given {@code unanswered}, which then needs the server's stacks. */
    static boolean mayLackReply(End end) {
        Traffic traffic = end.endpoint().traffic();
        return end.endpoint().dialled()
                && traffic.messagesSent() > traffic.messagesReceived()
                && end.queue()
                        .anyMatch(entry -> entry.isPosted() && end.process().age(entry.since()) >= UNANSWERED_MILLIS);
    }

    /** The old receives that look like a client's wait for a reply. */
    private static List<QueueEntry> replies(
            Connections connections, End end, List<QueueEntry> old, Set<QueueEntry> awaited) {
        if (!mayLackReply(end)) return List.of();
        Traffic traffic = end.endpoint().traffic();
        List<QueueEntry> receives = old.stream()
                .filter(entry -> entry.isPosted() && entry.isTagged())
                .filter(entry -> !entry.acceptsAnyTag() || readerLacksReply(connections, end))
                .filter(entry -> end.process().age(entry.since()) >= UNANSWERED_MILLIS)
                .toList();
        List<QueueEntry> waitedFor = receives.stream().filter(awaited::contains).toList();
        if (!waitedFor.isEmpty()) return waitedFor;
        // A callback's receive may stand for good, as for notices, while the client sends messages that need no reply.
        // So there must be a receive for each question that is open.
        long pending = end.queue().filter(QueueEntry::isPosted).count();
        long open = questions(end.endpoint()) - traffic.messagesReceived();
        if (open <= 0 || open > pending) return List.of();
        return receives.stream().filter(entry -> entry.mask() == -1).toList().reversed().stream()
                .limit(open)
                .toList()
                .reversed();
    }

    /**
     * A reader of any tag also waits while its client is idle, so the last question must be old too. Messages that need no
     * reply look the same, unless the server has answered about half of them, or has not even received them.
     */
    private static boolean readerLacksReply(Connections connections, End end) {
        EndpointState server = end.endpoint();
        if (server.sentAt() == 0 || end.process().age(server.sentAt()) < UNANSWERED_MILLIS) return false;
        long answered = server.traffic().messagesReceived();
        long open = questions(server) - answered;
        return open > 0
                && (open <= answered + 1
                        || connections
                                .otherEnd(end)
                                .filter(other -> unread(other) > 0)
                                .isPresent());
    }

    /** A client that sends tagged messages asks with those, and any other with active messages. */
    private static long questions(EndpointState server) {
        long tagged = server.routes().stream()
                .filter(route -> route.service().equals("tag"))
                .mapToLong(route -> route.traffic().messagesSent())
                .sum();
        return tagged > 0 ? tagged : server.traffic().messagesSent();
    }

    private static Optional<Finding> unanswered(Connections connections, End end, List<QueueEntry> receives) {
        if (receives.isEmpty()) return Optional.empty();
        Traffic traffic = end.endpoint().traffic();
        List<String> evidence = new ArrayList<>(describe(end, receives));
        evidence.add("it has sent " + Text.count(traffic.messagesSent(), "message") + " there, and received "
                + traffic.messagesReceived());
        connections.otherEnd(end).ifPresent(server -> {
            evidence.add(doing(server));
            connections.placesAtWork(server.process()).forEach(line -> evidence.add(server.name() + ": " + line));
        });
        QueueEntry oldest = receives.getFirst();
        long since =
                oldest.acceptsAnyTag() ? Math.max(oldest.since(), end.endpoint().sentAt()) : oldest.since();
        return Optional.of(
                Finding.waiting(
                        "unanswered",
                        end.process().rank(),
                        "likely waits for a reply from "
                                + end.endpoint().label() + " that has not come in "
                                + Text.millis(end.process().age(since)),
                        evidence,
                        "Nothing is wrong if it expects no reply. Otherwise see whether the server answers on every path, and with this tag. 'floe inspect errors' there lists what its handlers threw."));
    }

    private static String doing(End server) {
        if (server.process().phase() != Phase.RUNNING)
            return server.name() + " is " + server.process().phase().label();
        if (BlockedWorkerRule.hasStoodFor(server.process(), server.worker(), STUCK_MILLIS))
            return server.name() + " has not driven its worker for "
                    + Text.millis(server.process().age(server.worker().drivenAt()));
        long unread = unread(server);
        if (unread == 0) return server.name() + " drives its worker, and has received all that came from this client";
        return server.name() + " drives its worker, and has " + Text.count(unread, "message")
                + " of this client still to receive";
    }

    private static long unread(End server) {
        return server.queue().filter(QueueEntry::isUnexpected).count();
    }

    private static List<String> describe(End end, List<QueueEntry> old) {
        List<String> waits = stallsOn(end).map(Stall::describe).toList();
        if (!waits.isEmpty()) return waits;
        QueueEntry oldest = old.getFirst();
        return List.of("rank " + end.process().rank() + " has " + Text.count(old.size(), "request")
                + " pending there; the oldest, for " + Phrases.tag(oldest) + ", is "
                + Text.millis(end.process().age(oldest.since())) + " old" + Phrases.startedAt(old));
    }
}
