package dev.floe.probes.process;

import dev.floe.probes.model.Capture;

/** Where readings come from: a folder, other hosts, or something saved. One thread uses it at a time. */
public interface StateSource extends AutoCloseable {
    /** Reads every process. */
    Capture read();

    /** Like {@link #read}, but may leave out the variables and components, which are most of a state file. */
    default Capture readActivity() {
        return read();
    }

    /** Reads one job with its threads' stacks, which needs the processes' help or a debugger, and can take seconds. */
    Capture readWithStacks(String jobId);

    /** Whether a later reading can differ. */
    boolean isLive();

    /** Completes "no job is running ...", such as {@code in /dev/shm/floe-1000}. */
    String place();

    @Override
    default void close() {}
}
