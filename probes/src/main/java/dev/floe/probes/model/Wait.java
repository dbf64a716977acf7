package dev.floe.probes.model;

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
                row.integer("worker"),
                row.number("request"),
                row.number("since"),
                row.number("checkedAt"),
                row.number("timed") != 0,
                row.text("thread"),
                row.text("call"),
                row.text("site"));
    }

    public boolean awaits(QueueEntry entry) {
        return request != 0 && entry.id() == request && entry.worker() == worker && !entry.isUnexpected();
    }
}
