package dev.floe.engine.protocol.waiting;

import static dev.floe.engine.schema.WaitSchema.CALL;
import static dev.floe.engine.schema.WaitSchema.CHECKED_AT;
import static dev.floe.engine.schema.WaitSchema.REQUEST;
import static dev.floe.engine.schema.WaitSchema.SINCE;
import static dev.floe.engine.schema.WaitSchema.SITE;
import static dev.floe.engine.schema.WaitSchema.THREAD;
import static dev.floe.engine.schema.WaitSchema.TIMED;
import static dev.floe.engine.schema.WaitSchema.WORKER;

import dev.floe.engine.os.CallSite;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.Table;

/** A wait that has stalled, in the state file. The call site is captured only now, so quick waits pay nothing. */
final class WaitRow {
    private static final Table TABLE = new Table(WaitSchema.TABLE, 1024);

    private WaitRow() {}

    static long add(int worker, long request, long sinceMillis, boolean timed) {
        CallSite site = CallSite.captureWithCallers();
        long row = TABLE.begin();
        WORKER.set(row, worker);
        REQUEST.set(row, request);
        SINCE.set(row, sinceMillis);
        CHECKED_AT.set(row, System.currentTimeMillis());
        TIMED.set(row, timed ? 1 : 0);
        Thread thread = Thread.currentThread();
        THREAD.set(row, thread.getName().isEmpty() ? "virtual #" + thread.threadId() : thread.getName());
        WaitSchema.CALLERS.set(row, String.join("\n", site.callers()));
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
