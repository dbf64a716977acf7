package dev.floe.engine.worker;

import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Threads;
import dev.floe.engine.state.StateFile;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Puts off the end of a closed job's connections while the process may still freeze. An exception that leaves the user's
 * {@code try} closes the job before any handler sees it, and the peers should wait for that rank, not fail on it.
 */
final class DelayedClose implements Runnable {
    private static final long GRACE_NANOS = 2_000_000_000;

    private @Nullable WorkerCore core;

    private DelayedClose(WorkerCore core) {
        this.core = core;
    }

    static void later(WorkerCore core) {
        DelayedClose delayed = new DelayedClose(core);
        StateFile.current().closeAtExit(delayed);
        Threads.startDaemon("floe-delayed-close", () -> {
            LockSupport.parkNanos(GRACE_NANOS);
            Faults.awaitQuiet();
            delayed.run();
        });
    }

    @Override
    public synchronized void run() {
        WorkerCore closed = core;
        core = null;
        if (closed != null) closed.hangUp();
    }
}
