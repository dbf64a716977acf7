package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Threads;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Lets the provider work while the worker's thread computes. A provider may accept no connection and acknowledge no
 * message unless it is called, and a peer's first send and its close wait for those. The same thread
 * cuts the worker's sleep short when the provider has no way to wake it.
 */
final class BackgroundProgress implements AutoCloseable {
    private static final long SHORTEST_PAUSE_NANOS = 20_000;
    private static final long MAX_PAUSE_NANOS = 20_000_000;
    private static final long WAKE_DELAY_NANOS = 500_000;

    private final BooleanSupplier work;
    private final Runnable wake;
    private final Thread thread;
    private volatile boolean relieved;
    private volatile boolean wakeWanted;
    private volatile boolean closed;

    /** The work tells whether anything happened, in which case more is likely to follow soon. */
    BackgroundProgress(BooleanSupplier work, Runnable wake) {
        this.work = work;
        this.wake = wake;
        thread = Threads.startDaemon("floe-ofi-standby", this::run);
    }

    /** Notes that the worker is being driven. */
    void relieve() {
        if (!relieved) relieved = true;
    }

    void wakeSoon() {
        wakeWanted = true;
        LockSupport.unpark(thread);
    }

    private void run() {
        long pause = MAX_PAUSE_NANOS;
        while (!closed) {
            if (wakeWanted) {
                LockSupport.parkNanos(WAKE_DELAY_NANOS);
                wakeWanted = false;
                wake.run();
                continue;
            }
            LockSupport.parkNanos(pause);
            if (relieved) pause = MAX_PAUSE_NANOS;
            else pause = work.getAsBoolean() ? SHORTEST_PAUSE_NANOS : Math.min(2 * pause, MAX_PAUSE_NANOS);
            relieved = false;
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        Threads.join(thread);
    }
}
