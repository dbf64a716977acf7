package dev.floe.engine.protocol;

import dev.floe.engine.worker.WorkerCore;

/** One poll of a worker, thread-safe or not, for a caller that stands in for the worker's own thread. */
public final class SteppedPoll {
    private SteppedPoll() {}

    public static int run(WorkerCore core) {
        core.lock.checkThread();
        core.lock.enter();
        try {
            return core.progress.poll();
        } finally {
            core.lock.exitQuietly();
        }
    }
}
