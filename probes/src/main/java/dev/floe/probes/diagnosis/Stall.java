package dev.floe.probes.diagnosis;

import dev.floe.engine.os.Text;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import dev.floe.probes.model.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A stalled wait, with what it waits for.
 *
 * @param entry the awaited request, if it is a single one and is listed
 * @param inJob whether it waits on the job's worker, whose peers are ranks
 * @param polled whether no thread waits for the request, but one keeps polling its worker
 */
public record Stall(
        ProcessState process, Wait waiting, @Nullable QueueEntry entry, boolean inJob, boolean polled) {
    /** A rank that polls has no stalled wait, so its requests count once they are this old. */
    static final long POLLED_MILLIS = 2000;

    public static List<Stall> allOf(ProcessState process) {
        List<Wait> waits = process.waits();
        if (waits.isEmpty()) return List.of();
        int worker = process.jobWorkerId();
        List<QueueEntry> queues = process.queues();
        return waits.stream()
                .map(wait -> new Stall(
                        process,
                        wait,
                        queues.stream().filter(wait::awaits).findFirst().orElse(null),
                        wait.worker() == worker,
                        false))
                .toList();
    }

    /** The requests of a rank that still polls, if the youngest is old. A thread-safe worker is always polled. */
    static List<Stall> pollsOf(ProcessState process, WorkerState worker, List<QueueEntry> queue) {
        if (worker.threadSafe() || process.age(worker.drivenAt()) > POLLED_MILLIS / 2) return List.of();
        List<Stall> polls = new ArrayList<>();
        for (QueueEntry entry : queue) {
            if (entry.isUnexpected()) continue;
            if (process.age(entry.since()) < POLLED_MILLIS) return List.of();
            Wait wait = new Wait(
                    worker.id(), entry.id(), entry.since(), process.reading().readAt(), false, "", "", "");
            polls.add(new Stall(process, wait, entry, true, true));
        }
        return polls;
    }

    public int rank() {
        return process.rank();
    }

    /** How long it has lasted. In a dead process it ended when its thread last ran. */
    public long millis() {
        if (process.phase() == Phase.DEAD) return Math.max(0, waiting.checkedAt() - waiting.since());
        return process.age(waiting.since());
    }

    /** The one rank that it waits for, if there is one. */
    public OptionalInt peer() {
        boolean named = inJob && entry != null && entry.peer() >= 0 && entry.peer() < process.size();
        return named && entry != null ? OptionalInt.of(entry.peer()) : OptionalInt.empty();
    }

    /** Gives {@code rank 1 waits in receive for tag 8 from rank 0, for 12 s, at App.main(App.java:9)}. */
    public String describe() {
        String verb = process.phase() == Phase.DEAD ? " waited" : polled ? " polls" : " waits";
        String call = waiting.call().isEmpty() ? "" : " in " + waiting.call();
        String site = waiting.site().isEmpty() ? "" : ", at " + waiting.site();
        String limit = waiting.timed() ? " (with a time limit)" : "";
        return "rank " + rank() + verb + call + (entry == null ? "" : " for " + awaited()) + ", for "
                + Words.millis(millis()) + limit + site;
    }

    /** Gives {@code tag 8 from rank 0}, or nothing if the request is not listed. */
    public String awaited() {
        if (entry == null) return "";
        boolean rank = peer().isPresent() || (inJob && entry.peer() == QueueEntry.ANY_SOURCE);
        String peer = rank ? Words.peer(entry) : "endpoint " + entry.peerLabel();
        if (entry.isCollective()) return peer;
        if (!entry.isTagged()) return peer + " (" + entry.service() + ", " + entry.step() + ")";
        if (entry.isPosted()) return Words.tag(entry) + " from " + peer;
        return peer + " to receive " + Words.tag(entry) + " (" + Text.bytes(entry.bytes()) + ")";
    }
}
