package dev.floe.engine.worker;

import dev.floe.engine.os.Clock;
import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/** A worker's row in the state file. */
final class WorkerRow {
    private static final Table TABLE = new Table("workers", 256);
    // Every other table names a worker by this number.
    private static final NumberColumn ID = TABLE.number("id");
    // 1 for the job's worker, whose peers below the job's size are ranks.
    private static final NumberColumn JOB = TABLE.number("job");
    private static final NumberColumn THREAD_SAFE = TABLE.number("threadSafe");
    private static final NumberColumn OPEN = TABLE.number("open");
    // When a thread last drove the worker, to the coarse clock's tick. It tells a rank that polls from one that
    // computes.
    private static final NumberColumn DRIVEN_AT = TABLE.number("drivenAt");
    private static final TextColumn TRANSPORTS = TABLE.text("transports", 88);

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
