package dev.floe.probes.model;

import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.RowImage;

/**
 * A thread that has waited in the engine with nothing to do.
 *
 * @param request the id of the awaited queue entry, or 0
 * @param checkedAt when the thread last looked for work
 * @param timed whether the wait ends by itself at a deadline
 */
public record Wait(
        int worker, long request, long since, long checkedAt, boolean timed, String thread, String call, String site) {
    static Wait of(RowImage row) {
        return new Wait(
                row.integer(WaitSchema.WORKER),
                row.number(WaitSchema.REQUEST),
                row.number(WaitSchema.SINCE),
                row.number(WaitSchema.CHECKED_AT),
                row.number(WaitSchema.TIMED) != 0,
                row.text(WaitSchema.THREAD),
                row.text(WaitSchema.CALL),
                row.text(WaitSchema.SITE));
    }

    public boolean awaits(QueueEntry entry) {
        return request != 0 && entry.id() == request && entry.worker() == worker && !entry.isUnexpected();
    }
}
