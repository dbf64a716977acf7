package dev.floe.engine.protocol;

import dev.floe.engine.os.CallSite;
import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/** A wait that has stalled, in the state file. The call site is captured only now, so quick waits pay nothing. */
final class WaitRow {
    private static final Table TABLE = new Table("waits", 1024);
    private static final NumberColumn WORKER = TABLE.number("worker");
    // The id of the queue row that is awaited, or 0.
    private static final NumberColumn REQUEST = TABLE.number("request");
    private static final NumberColumn SINCE = TABLE.number("since");
    // When the waiting thread last found nothing to do; it stops advancing when the thread no longer runs.
    private static final NumberColumn CHECKED_AT = TABLE.number("checkedAt");
    // 1 if the wait ends by itself at a deadline.
    private static final NumberColumn TIMED = TABLE.number("timed");
    private static final TextColumn THREAD = TABLE.text("thread", 64);
    // The outermost engine method on the stack, such as receive, await or barrier.
    private static final TextColumn CALL = TABLE.text("call", 32);
    private static final TextColumn SITE = TABLE.text("site", 304);

    private WaitRow() {}

    static long add(int worker, long request, long sinceMillis, boolean timed) {
        CallSite site = CallSite.capture();
        long row = TABLE.begin();
        WORKER.set(row, worker);
        REQUEST.set(row, request);
        SINCE.set(row, sinceMillis);
        CHECKED_AT.set(row, System.currentTimeMillis());
        TIMED.set(row, timed ? 1 : 0);
        THREAD.set(row, Thread.currentThread().getName());
        CALL.set(row, site.call());
        SITE.set(row, site.location());
        Table.publish(row);
        return row;
    }

    static void check(long row) {
        CHECKED_AT.set(row, System.currentTimeMillis());
    }

    static void free(long row) {
        TABLE.free(row);
    }
}
