package dev.floe.test;

import dev.floe.engine.Job;
import java.time.Duration;
import java.util.Objects;

/**
 * Runs the ranks of a job as threads of this JVM, so that a parallel program can have an ordinary unit test:
 *
 * <pre>{@code
 * ThreadedJob.of(4).run(job -> assertEquals(4, job.allreduce(1L, Reduction.sum(JAVA_LONG))));
 * }</pre>
 *
 * The ranks use the real transports, and share the JVM's static fields and Floe's variables. As with a worker from
 * {@link dev.floe.engine.Floe#newWorker()}, no handler of exceptions or signals is installed and the process is never ended.
 * An instance is immutable, and any number of jobs may run at once. It needs the engine on the class path.
 */
public final class ThreadedJob {
    private static final Duration DEFAULT_HANG_TIMEOUT = Duration.ofSeconds(30);

    private final int ranks;
    private final boolean threadSafe;
    private final Duration hangTimeout;

    /** What each rank does. */
    @FunctionalInterface
    public interface Program {
        /** Runs in the rank's own thread. The job is closed when it returns. */
        void run(Job job) throws Exception;
    }

    private ThreadedJob(int ranks, boolean threadSafe, Duration hangTimeout) {
        this.ranks = ranks;
        this.threadSafe = threadSafe;
        this.hangTimeout = hangTimeout;
    }

    /**
     * Describes a job of this many ranks.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public static ThreadedJob of(int ranks) {
        if (ranks < 1) throw new IllegalArgumentException("A job needs at least one rank, not " + ranks + ".");
        return new ThreadedJob(ranks, false, DEFAULT_HANG_TIMEOUT);
    }

    /** The same job with or without thread-safe workers, which {@link dev.floe.engine.Floe#joinThreadSafe()} gives. */
    public ThreadedJob threadSafe(boolean safe) {
        return new ThreadedJob(ranks, safe, hangTimeout);
    }

    /**
     * The same job with another limit, by default 30 s, on how long no message may move while a rank waits or polls. It ends
     * the hangs that cannot be proved to be deadlocks.
     *
     * @throws IllegalArgumentException unless the time is positive
     */
    public ThreadedJob hangTimeout(Duration timeout) {
        if (!timeout.isPositive())
            throw new IllegalArgumentException("A hang timeout must be positive, not " + timeout + ".");
        return new ThreadedJob(ranks, threadSafe, timeout);
    }

    /**
     * Runs the program on every rank, and returns when all have ended. At the first failure the other ranks are interrupted and
     * their requests fail.
     *
     * @throws AssertionError if a rank throws, with that as its cause; if a rank aborts the job; or with the report of
     *     {@code floe why}, if ranks are deadlocked, the job hangs, or the calling thread is interrupted
     * @throws dev.floe.engine.api.ConfigurationException if a setting is wrong
     */
    public void run(Program program) {
        new ThreadSupervisor(hangTimeout).run(ranks, threadSafe, Objects.requireNonNull(program));
    }
}
