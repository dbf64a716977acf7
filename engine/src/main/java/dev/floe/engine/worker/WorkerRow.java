package dev.floe.engine.worker;

import static dev.floe.engine.schema.WorkerSchema.DRIVEN_AT;
import static dev.floe.engine.schema.WorkerSchema.ID;
import static dev.floe.engine.schema.WorkerSchema.JOB;
import static dev.floe.engine.schema.WorkerSchema.OPEN;
import static dev.floe.engine.schema.WorkerSchema.THREAD_SAFE;
import static dev.floe.engine.schema.WorkerSchema.TRANSPORTS;

import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.state.Table;

/** A worker's row in the state file. */
final class WorkerRow {
    private static final Table TABLE = new Table(WorkerSchema.TABLE, 256);

    private WorkerRow() {}

    static long add(int id, boolean job, boolean threadSafe, String transports) {
        long row = TABLE.begin();
        ID.set(row, id);
        JOB.set(row, job ? 1 : 0);
        THREAD_SAFE.set(row, threadSafe ? 1 : 0);
        OPEN.set(row, 1);
        TRANSPORTS.set(row, transports);
        Table.publish(row);
        return row;
    }

    static void markDriven(long row) {
        DRIVEN_AT.set(row, Clock.coarseMillis());
    }

    static void markClosed(long row) {
        OPEN.set(row, 0);
    }

    static void free(long row) {
        TABLE.free(row);
    }
}
