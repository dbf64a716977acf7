package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** The engine's workers. */
public final class WorkerSchema {
    public static final TableSchema TABLE = new TableSchema("workers");
    /** Every other table names a worker by this number. */
    public static final NumberColumn ID = TABLE.number("id", ENGINE);
    /** 1 for the job's worker, whose peers below the job's size are ranks. */
    public static final NumberColumn JOB = TABLE.number("job", ENGINE);

    public static final NumberColumn THREAD_SAFE = TABLE.number("threadSafe", ENGINE);
    public static final NumberColumn OPEN = TABLE.number("open", ENGINE);
    /** When a thread last drove the worker, to the coarse clock's tick. It tells a rank that polls from one that computes. */
    public static final NumberColumn DRIVEN_AT = TABLE.number("drivenAt", ENGINE);

    public static final TextColumn TRANSPORTS = TABLE.text("transports", 88, ENGINE);

    private WorkerSchema() {}
}
