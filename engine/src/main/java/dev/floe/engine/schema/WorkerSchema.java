package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** The engine's workers. */
public final class WorkerSchema {
    /** The program's code that a poll has called, and that has not returned. */
    public enum UserCode {
        NONE,
        HANDLER,
        CALLBACK,
        LISTENER
    }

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

    /** How many handlers of active messages, listeners, and pending requests with callbacks it has. Each may run in any wait. */
    public static final NumberColumn HANDLERS = TABLE.number("handlers", ENGINE);

    public static final NumberColumn LISTENERS = TABLE.number("listeners", ENGINE);
    public static final NumberColumn CALLBACKS = TABLE.number("callbacks", ENGINE);
    public static final ChoiceColumn<UserCode> RUNNING = TABLE.choice("running", UserCode.class, ENGINE);

    /** How many pending requests have a time limit, and so end by themselves. */
    public static final NumberColumn DEADLINES = TABLE.number("deadlines", ENGINE);

    /** The id and the sender of the active message that was handled last. */
    public static final NumberColumn HANDLER_ID = TABLE.number("handlerId", ENGINE);

    public static final NumberColumn HANDLER_PEER = TABLE.number("handlerPeer", ENGINE);

    private WorkerSchema() {}
}
