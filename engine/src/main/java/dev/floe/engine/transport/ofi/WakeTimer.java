package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Threads;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Cuts a worker's sleep short when the provider has no way to wake it. */
final class WakeTimer implements AutoCloseable {
    private static final long DELAY_NANOS = 500_000;

    private final Runnable wake;
    private @Nullable Thread thread;
    private volatile boolean set;
    private volatile boolean closed;

    WakeTimer(Runnable wake) {
        this.wake = wake;
    }

    void set() {
        set = true;
        if (thread == null) thread = Threads.startDaemon("floe-ofi-alarm", this::run);
        else LockSupport.unpark(thread);
    }

    private void run() {
        while (!closed) {
            if (set) {
                LockSupport.parkNanos(DELAY_NANOS);
                set = false;
                wake.run();
            } else {
                LockSupport.park();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        if (thread == null) return;
        LockSupport.unpark(thread);
        Threads.join(thread);
    }
}
