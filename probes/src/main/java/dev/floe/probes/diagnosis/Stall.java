package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.OldRequestSchema.Holder;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.CollectiveCall;
import dev.floe.probes.model.OldRequest;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Site;
import dev.floe.probes.model.Wait;
import dev.floe.probes.model.WorkerState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A stalled wait, with what it waits for.
 *
 * @param entries the awaited requests that are listed, the one that most likely holds it up first
 * @param inJob whether it waits on the job's worker, whose peers are ranks
 * @param polled whether no thread waits for the request, but one keeps polling its worker
 */
public record Stall(ProcessState process, Wait waiting, List<QueueEntry> entries, boolean inJob, boolean polled) {
    /** A rank that polls has no stalled wait, so its requests count once they are this old. */
    static final long POLLED_MILLIS = 2000;

    public static List<Stall> allOf(ProcessState process) {
        return of(process, process.waits(), false);
    }

    /** The threads of a watched rank that have long tested the same requests in vain. */
    static List<Stall> listedPollsOf(ProcessState process) {
        return of(
                process,
                process.calls().stream()
                        .filter(wait -> process.isPolling(wait) && process.millisIn(wait) >= POLLED_MILLIS)
                        .toList(),
                true);
    }

    private static List<Stall> of(ProcessState process, List<Wait> waits, boolean polled) {
        if (waits.isEmpty()) return List.of();
        int worker = process.jobWorkerId();
        List<QueueEntry> queues = process.queues();
        Comparator<QueueEntry> likeliestFirst = Comparator.comparing(
                        (QueueEntry entry) -> entry.step().equals(QueueEntry.TRANSFERRING))
                // A send without a receive may well have been buffered.
                .thenComparing(entry -> entry.operation() == QueueSchema.Operation.SEND)
                .thenComparing(entry -> entry.step().equals(QueueEntry.UNKNOWN));
        return waits.stream()
                .map(wait -> new Stall(
                        process,
                        wait,
                        queues.stream()
                                .filter(wait::awaits)
                                .sorted(likeliestFirst)
                                .toList(),
                        wait.worker() == worker,
                        polled))
                .toList();
    }

    /** The requests of a rank that still polls, if the youngest is old. A thread-safe worker is always polled, so there a wait, a future or a failing test must show that somebody waits. */
    static List<Stall> pollsOf(ProcessState process, WorkerState worker, List<QueueEntry> queue) {
        if (process.age(worker.drivenAt()) > POLLED_MILLIS / 2) return List.of();
        if (worker.threadSafe() && process.waits().isEmpty() && !awaitsRank(process, worker)) return List.of();
        List<Stall> polls = new ArrayList<>();
        for (QueueEntry entry : queue) {
            if (entry.isUnexpected()) continue;
            if (process.age(entry.since()) < POLLED_MILLIS) return List.of();
            polls.add(new Stall(process, Wait.pollFor(entry, process.reading().readAt()), List.of(entry), true, true));
        }
        return polls;
    }

    private static boolean awaitsRank(ProcessState process, WorkerState worker) {
        return process.oldRequests().stream()
                .filter(request -> (request.holder() == Holder.FUTURE || request.polled()) && !request.done())
                .map(OldRequest::entry)
                .anyMatch(entry -> entry.worker() == worker.id() && entry.peer() >= 0 && entry.peer() < process.size());
    }

    /** Whether it is the engine's wait for any of some requests, which it does not name. */
    boolean isForAny() {
        return !process.isNative() && waiting.id() == 0;
    }

    public int rank() {
        return process.rank();
    }

    /** How long it has lasted, or -1. */
    public long millis() {
        return process.millisIn(waiting);
    }

    /** The first of its requests. */
    public @Nullable QueueEntry entry() {
        return entries.isEmpty() ? null : entries.getFirst();
    }

    /** The same wait, told by one of its requests. */
    Stall ledBy(QueueEntry entry) {
        List<QueueEntry> ordered = entries.stream()
                .sorted(Comparator.comparing(other -> other.id() != entry.id()))
                .toList();
        return new Stall(process, waiting, ordered, inJob, polled);
    }

    /** The one rank that its first request waits for, if there is one. */
    public OptionalInt peer() {
        return entries.isEmpty() ? OptionalInt.empty() : peerOf(entries.getFirst());
    }

    /** The ranks that its requests name, without those whose part is done. */
    Set<Integer> peers() {
        Set<Integer> peers = new TreeSet<>();
        peer().ifPresent(peers::add);
        for (QueueEntry entry : entries) {
            if (!entry.step().equals(QueueEntry.TRANSFERRING)) peerOf(entry).ifPresent(peers::add);
        }
        return peers;
    }

    private OptionalInt peerOf(QueueEntry entry) {
        boolean named = inJob && entry.peer() >= 0 && entry.peer() < process.size();
        return named ? OptionalInt.of(entry.peer()) : OptionalInt.empty();
    }

    /** Gives {@code rank 1 waits in receive for tag 8 from rank 0, for 12 s, at App.main(App.java:9)}. */
    public String describe() {
        boolean isFuture = polled && onOwnThread();
        String verb = process.phase() == Phase.DEAD
                ? " waited"
                : isFuture ? " has a request pending" : polled ? " polls" : " waits";
        String call = waiting.call().isEmpty() ? "" : " in " + waiting.call();
        String time = millis() < 0 ? "" : ", for " + Text.millis(millis());
        String site = waiting.site().isEmpty() ? "" : (isFuture ? ", started at " : ", at ") + waiting.site();
        for (String caller : waiting.callers()) site += " < " + caller;
        String limit = waiting.timed() ? " (with a time limit)" : "";
        String what = !entries.isEmpty() ? " for " + awaited() : isForAny() ? pending() : "";
        return "rank " + rank() + verb + call + what + time + limit + site;
    }

    private String pending() {
        List<QueueEntry> pending = process.queues().stream()
                .filter(entry -> entry.worker() == waiting.worker() && !entry.isUnexpected())
                .toList();
        if (pending.isEmpty()) return "";
        return " with " + Text.count(pending.size(), "request") + " pending, the oldest for "
                + awaited(pending.getFirst());
    }

    private boolean onOwnThread() {
        return process.jobWorker().filter(WorkerState::threadSafe).isPresent();
    }

    /** Gives {@code tag 8 from rank 0}, or nothing if no request is listed. */
    public String awaited() {
        if (entries.isEmpty()) return "";
        QueueEntry entry = entries.getFirst();
        if (!process.isNative()) return awaited(entry);
        StringBuilder text = new StringBuilder(awaited(entry)).append(Phrases.onGroup(process, entry));
        if (!entry.origin().equals(new Site(waiting.call(), waiting.site())))
            text.append(", started by ").append(entry.origin().describe());
        long others = entries.stream()
                .skip(1)
                .filter(other -> !other.step().equals(QueueEntry.TRANSFERRING))
                .count();
        if (others > 0)
            text.append(waiting.mode() == WaitSchema.Mode.ALL ? ", and " : ", or ")
                    .append(Text.count(others, "more request"));
        if (waiting.mode() == WaitSchema.Mode.UNKNOWN) text.append(", and for what is not recorded");
        return text.toString();
    }

    private String awaited(QueueEntry entry) {
        if (entry.isWholeCollective())
            return "collective " + entry.ordinal() + (entry.root() < 0 ? "" : " with root " + entry.root());
        boolean rank = peerOf(entry).isPresent() || (inJob && entry.peer() == QueueEntry.ANY_SOURCE);
        String peer = rank ? Phrases.peer(entry) : "endpoint " + entry.peerLabel();
        if (entry.isCollective()) {
            // A blocking collective is named by its call.
            boolean isNamed = !waiting.call().isEmpty() && !waiting.call().matches("await.*|test");
            return isNamed ? peer : peer + " in " + CollectiveCall.of(entry).describe();
        }
        if (!entry.isTagged()) return peer + " (" + entry.service() + ", " + entry.step() + ")";
        if (entry.isPosted()) return Phrases.tag(entry) + " from " + peer;
        return peer + " to receive " + Phrases.tag(entry)
                + (entry.bytes() < 0 ? "" : " (" + Text.bytes(entry.bytes()) + ")");
    }
}
