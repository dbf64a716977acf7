package dev.floe.engine.protocol.waiting;

import dev.floe.engine.protocol.WorkerLock;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Wakes the virtual threads whose waits have lasted, so that they can show their stalls. A timed park of their own would
 * cost each of them a timer, and with it more than the rest of a call. Callers hold the worker's lock.
 */
final class WaitAlarm {
    private final WorkerLock lock;
    private final long nanos;
    private final Set<Thread> sleepers = new HashSet<>();
    private boolean isSet;

    WaitAlarm(WorkerLock lock, long nanos) {
        this.lock = lock;
        this.nanos = nanos;
    }

    /** The thread is unparked within the alarm's time, unless it is removed first. */
    void add(Thread sleeper) {
        sleepers.add(sleeper);
        if (!isSet) Thread.ofVirtual().name("floe-wait-alarm").start(this::ring);
        isSet = true;
    }

    void remove(Thread sleeper) {
        sleepers.remove(sleeper);
    }

    private void ring() {
        LockSupport.parkNanos(nanos);
        lock.runLocked(() -> {
            isSet = false;
            sleepers.forEach(LockSupport::unpark);
        });
    }
}
