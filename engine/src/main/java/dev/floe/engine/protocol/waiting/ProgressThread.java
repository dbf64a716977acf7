package dev.floe.engine.protocol.waiting;

import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Poller;
import dev.floe.engine.os.Threads;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import java.util.function.Consumer;

/** Drives a thread-safe worker, so that its users only start requests and park. */
public final class ProgressThread implements Runnable {
    private final WorkerLock lock;
    private final Progress progress;
    private final Poller poller;
    private final Backoff backoff;
    private final Consumer<Throwable> onFailure;
    private final Thread thread;
    private volatile boolean stopping;

    public ProgressThread(
            String name, WorkerLock lock, Progress progress, Poller poller, Consumer<Throwable> onFailure) {
        this.lock = lock;
        this.progress = progress;
        this.poller = poller;
        this.onFailure = onFailure;
        backoff = new Backoff(lock, progress, poller);
        thread = Thread.ofPlatform().daemon().name(name).unstarted(this);
        lock.setDriver(thread);
    }

    public void start() {
        thread.start();
    }

    @Override
    public void run() {
        try {
            Faults.guardThread();
            drive();
        } catch (RuntimeException | Error e) {
            onFailure.accept(e);
            throw e;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void drive() {
        while (!stopping) {
            // The lock is not fair, so without this a busy loop would keep it from the threads that wait for it.
            if (lock.isContended()) Thread.yield();
            int work;
            lock.enter();
            try {
                work = progress.poll();
            } finally {
                lock.exitQuietly();
            }
            // The poll may have taken the wake-up that came with a stop.
            if (work > 0 || stopping) backoff.reset();
            else if (!backoff.spin()) backoff.rest(Long.MAX_VALUE);
        }
    }

    /** The caller does not hold the lock. */
    public void stop() {
        stopping = true;
        poller.wake();
        Threads.join(thread);
    }
}
