package dev.floe.engine.protocol;

/** One poll of a worker, thread-safe or not, for a caller that stands in for the worker's own thread. */
public final class SteppedPoll {
    private SteppedPoll() {}

    public static int run(Core core) {
        core.enter();
        try {
            return core.progress.poll();
        } finally {
            core.exitQuietly();
        }
    }
}
