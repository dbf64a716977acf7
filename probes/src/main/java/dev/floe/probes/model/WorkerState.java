package dev.floe.probes.model;

import dev.floe.engine.state.RowImage;

/** A worker. The peers of the job's worker are ranks. */
public record WorkerState(int id, boolean job, boolean threadSafe, boolean open, String transports) {
    static WorkerState of(RowImage row) {
        return new WorkerState(
                row.integer("id"),
                row.number("job") != 0,
                row.number("threadSafe") != 0,
                row.number("open") != 0,
                row.text("transports"));
    }
}
