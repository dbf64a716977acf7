package dev.floe.engine.os;

import java.util.concurrent.locks.LockSupport;

/** The engine's own threads. */
public final class Threads {
    private Threads() {}

    public static Thread startDaemon(String name, Runnable body) {
        return Thread.ofPlatform().name(name).daemon().start(body);
    }

    /** Pauses a thread that never ends. It drops an interrupt, which would otherwise cut every later pause short. */
    public static void rest(long millis) {
        LockSupport.parkNanos(millis * 1_000_000);
        Thread.interrupted();
    }

    /** Waits for a thread that has been told to end. An interrupt is kept for later: closing must finish. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
