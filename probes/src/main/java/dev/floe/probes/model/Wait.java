package dev.floe.probes.model;

import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.WaitSchema.Mode;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.List;

/**
 * A thread that waits for a set of requests.
 *
 * @param worker -1 where the writer has no workers
 * @param id by which queue entries say that they belong to it; 0 if the thread waits for any message
 * @param since 0 if it is not known
 * @param checkedAt when the thread last looked for work
 * @param timed whether the wait ends by itself at a deadline
 * @param triedMillis how long the thread has really run in it; 0 if that is not known
 * @param threads how many of the process's threads may communicate; 0 if that is not known
 */
public record Wait(
        int worker,
        long id,
        Mode mode,
        long since,
        long checkedAt,
        boolean timed,
        long triedMillis,
        int threads,
        String thread,
        String call,
        String site,
        List<String> callers) {

    static Wait of(RowImage row, StateImage image) {
        Site site = row.has(WaitSchema.SITE_ID)
                ? Site.of(image, row, WaitSchema.SITE_ID)
                : new Site(row.text(WaitSchema.CALL), row.text(WaitSchema.SITE));
        Mode mode = modeOf(row);
        long checkedAt = mode == Mode.POLLING
                ? row.number(WaitSchema.POLLED_AT)
                : row.known(WaitSchema.CHECKED_AT)
                        .orElseGet(() -> image.process().number(ProcessSchema.CHECKED_AT));
        return new Wait(
                (int) row.known(WaitSchema.WORKER).orElse(-1),
                row.known(WaitSchema.ID).orElseGet(() -> row.number(WaitSchema.REQUEST)),
                mode,
                row.number(WaitSchema.SINCE),
                checkedAt,
                row.number(WaitSchema.TIMED) != 0,
                row.number(WaitSchema.TRIED_MILLIS),
                row.integer(WaitSchema.THREADS),
                row.text(WaitSchema.THREAD),
                site.call(),
                site.location(),
                row.text(WaitSchema.CALLERS).lines().toList());
    }

    private static Mode modeOf(RowImage row) {
        if (row.has(WaitSchema.MODE, WaitSchema.ID))
            return row.known(WaitSchema.MODE).orElse(Mode.UNKNOWN);
        if (!row.has(WaitSchema.REQUEST)) return Mode.UNKNOWN;
        return row.number(WaitSchema.REQUEST) == 0 ? Mode.ANY : Mode.ALL;
    }

    /** The wait that stands for a request which a thread keeps polling without waiting. */
    public static Wait pollFor(QueueEntry entry, long now) {
        return new Wait(
                entry.worker(),
                entry.awaitedBy(),
                Mode.POLLING,
                entry.since(),
                now,
                false,
                0,
                0,
                "",
                "",
                entry.origin().location(),
                List.of());
    }

    public boolean awaits(QueueEntry entry) {
        return id != 0 && entry.awaitedBy() == id && entry.worker() == worker && !entry.isUnexpected();
    }

    /** Whether the thread is inside the call, and cannot do anything else. */
    public boolean isBlocked() {
        return mode != Mode.OUTSIDE && mode != Mode.POLLING;
    }

    /** Gives {@code MPI_Recv at solver.c:12}. */
    public String place() {
        return new Site(call, site).describe();
    }
}
