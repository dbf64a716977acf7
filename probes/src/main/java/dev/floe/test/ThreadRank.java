package dev.floe.test;

import dev.floe.engine.Job;
import dev.floe.engine.api.Worker;
import dev.floe.engine.fault.Abort;
import dev.floe.engine.schema.ProcessSchema.Stage;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.RankGroup;
import java.util.function.Consumer;

/** The job of a rank that is a thread. */
final class ThreadRank extends RankGroup implements Job {
    static final String JOB_NAME = "test";

    private final LocalWorker worker;
    private final Consumer<AssertionError> onAbort;
    private volatile Stage stage = Stage.JOINED;
    private volatile long closedAt;

    ThreadRank(LocalWorker worker, Consumer<AssertionError> onAbort) {
        super(worker);
        this.worker = worker;
        this.onAbort = onAbort;
    }

    @Override
    public String name() {
        return JOB_NAME;
    }

    @Override
    public Worker worker() {
        return worker;
    }

    int workerId() {
        return wire().workerId();
    }

    Stage stage() {
        return stage;
    }

    long closedAt() {
        return closedAt;
    }

    /** Fails all that the rank waits for or starts. Safe on any thread. */
    void stop() {
        worker.failSoon("the test has failed");
    }

    @Override
    public void abort(int status, String message) {
        AssertionError failure = new AssertionError("rank " + rank() + " " + new Abort(status, message).describe());
        onAbort.accept(failure);
        throw failure;
    }

    @Override
    public void close() {
        worker.requireClosable();
        synchronized (this) {
            if (stage != Stage.JOINED) return;
            stage = Stage.CLOSING;
        }
        try (worker) {
            release();
        } finally {
            closedAt = System.currentTimeMillis();
            stage = Stage.CLOSED;
        }
    }
}
