package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;
import static dev.floe.engine.schema.Writer.TOOLS;

/** Threads that wait. The engine lists a wait once it stalls; the monitor keeps a row for each thread. */
public final class WaitSchema {
    /** What ends a wait. */
    public enum Mode {
        /** The thread is not waiting: the row tells of the call that it made last. */
        OUTSIDE,
        /** All of its requests. */
        ALL,
        /** Any of its requests. */
        ANY,
        /** The thread keeps testing its requests, and may do anything in between. */
        POLLING,
        /** The thread is in {@code MPI_Finalize}, and will send and receive no more. */
        FINAL,
        /** Something that is not listed. */
        UNKNOWN
    }

    public static final TableSchema TABLE = new TableSchema("waits");
    public static final NumberColumn WORKER = TABLE.number("worker", ENGINE);
    /** The id of the queue row that is awaited, or 0. */
    public static final NumberColumn REQUEST = TABLE.number("request", ENGINE);

    public static final NumberColumn SINCE = TABLE.number("since", ENGINE, MONITOR);
    /** When the waiting thread last found nothing to do; it stops advancing when the thread no longer runs. */
    public static final NumberColumn CHECKED_AT = TABLE.number("checkedAt", ENGINE);
    /** 1 if the wait ends by itself at a deadline. */
    public static final NumberColumn TIMED = TABLE.number("timed", ENGINE);

    public static final TextColumn THREAD = TABLE.text("thread", 64, ENGINE, MONITOR);
    /** The outermost engine method on the stack, such as receive, await or barrier. */
    public static final TextColumn CALL = TABLE.text("call", 32, ENGINE, TOOLS);

    public static final TextColumn SITE = TABLE.text("site", 304, ENGINE, TOOLS);
    /** The frames outside the site, a line for each. The site is often only the program's own wrapper. */
    public static final TextColumn CALLERS = TABLE.text("callers", 384, ENGINE);

    /** It grows with every wait, and in every tick that has a call other than a fruitless poll. Queue rows name the wait by it. */
    public static final NumberColumn ID = TABLE.number("id", MONITOR);

    public static final ChoiceColumn<Mode> MODE = TABLE.choice("mode", Mode.class, MONITOR, TOOLS);
    public static final NumberColumn SITE_ID = TABLE.number("siteId", MONITOR);
    public static final NumberColumn POLLED_AT = TABLE.number("polledAt", MONITOR);
    /** How long the thread has really run in this wait, which is less than its age on a crowded host. */
    public static final NumberColumn TRIED_MILLIS = TABLE.number("triedMillis", MONITOR);
    /** How many threads of the process may call MPI during this wait; 0 until that is known. */
    public static final NumberColumn THREADS = TABLE.number("threads", MONITOR);

    private WaitSchema() {}
}
