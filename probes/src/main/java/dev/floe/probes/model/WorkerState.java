package dev.floe.probes.model;

import dev.floe.engine.state.RowImage;

/**
 * A worker. The peers of the job's worker are ranks.
 *
 * @param drivenAt when a thread last polled it, or 0
 */
public record WorkerState(int id, boolean job, boolean threadSafe, boolean open, long drivenAt, String transports) {
    static WorkerState of(RowImage row) {
        return new WorkerState(
                row.integer("id"),
                row.number("job") != 0,
                row.number("threadSafe") != 0,
                row.number("open") != 0,
                row.number("drivenAt"),
                row.text("transports"));
    }
}
