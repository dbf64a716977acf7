package dev.floe.probes.simulation;

import java.util.concurrent.Semaphore;

/** Blocking code that runs only while its caller waits, so that a seed still decides every step. */
final class Coroutine {
    private final Semaphore mayRun = new Semaphore(0);
    private final Semaphore hasPaused = new Semaphore(0);
    private boolean ended;
    private Throwable failure;

    /** The body starts with the first {@link #resume}. */
    Coroutine(Runnable body) {
        Thread.startVirtualThread(() -> {
            mayRun.acquireUninterruptibly();
            try {
                body.run();
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            ended = true;
            hasPaused.release();
        });
    }

    /** Runs the body until it pauses or ends. */
    void resume() {
        mayRun.release();
        hasPaused.acquireUninterruptibly();
    }

    /** For the body. */
    void pause() {
        hasPaused.release();
        mayRun.acquireUninterruptibly();
    }

    boolean hasEnded() {
        return ended;
    }

    /** Throws what the body threw. */
    void rethrow() {
        if (failure instanceof RuntimeException unchecked) throw unchecked;
        if (failure instanceof Error error) throw error;
    }
}
