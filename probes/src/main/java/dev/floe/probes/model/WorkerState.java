package dev.floe.probes.model;

import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.state.RowImage;

/**
 * A worker. The peers of the job's worker are ranks.
 *
 * @param drivenAt when a thread last polled it, or 0
 */
public record WorkerState(int id, boolean job, boolean threadSafe, boolean open, long drivenAt, String transports) {
    static WorkerState of(RowImage row) {
        return new WorkerState(
                row.integer(WorkerSchema.ID),
                row.number(WorkerSchema.JOB) != 0,
                row.number(WorkerSchema.THREAD_SAFE) != 0,
                row.number(WorkerSchema.OPEN) != 0,
                row.number(WorkerSchema.DRIVEN_AT),
                row.text(WorkerSchema.TRANSPORTS));
    }
}
