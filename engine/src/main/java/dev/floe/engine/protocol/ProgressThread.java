package dev.floe.engine.protocol;

import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Threads;
import java.util.concurrent.locks.ReentrantLock;

/** Drives a thread-safe worker, so that its users only start requests and park. */
final class ProgressThread implements Runnable {
    private final Core core;
    private final Backoff backoff;
    private final ReentrantLock lock;
    private final Thread thread;
    private volatile boolean stopping;

    ProgressThread(Core core, Backoff backoff, ReentrantLock lock) {
        this.core = core;
        this.backoff = backoff;
        this.lock = lock;
        thread = Thread.ofPlatform().daemon().name("floe-worker-" + core.id()).unstarted(this);
    }

    void start() {
        thread.start();
    }

    boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    @Override
    public void run() {
        try {
            Faults.guardThread();
            drive();
        } catch (RuntimeException | Error e) {
            core.abort(e);
            throw e;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void drive() {
        while (!stopping) {
            // The lock is not fair, so without this a busy loop would keep it from the threads that wait for it.
            if (lock.hasQueuedThreads()) Thread.yield();
            int work;
            lock.lock();
            try {
                work = core.progress.poll();
            } finally {
                lock.unlock();
            }
            // The poll may have taken the wake-up that came with a stop.
            if (work > 0 || stopping) backoff.reset();
            else if (!backoff.spin()) backoff.rest(Deadline.NEVER);
        }
    }

    /** The caller does not hold the lock. */
    void stop() {
        stopping = true;
        core.wake();
        Threads.join(thread);
    }
}
