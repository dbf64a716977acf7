package dev.floe.probes.process;

import dev.floe.probes.model.Capture;

/** Where readings come from: a folder, other hosts, or something saved. One thread uses it at a time. */
public interface StateSource extends AutoCloseable {
    /** Reads every process. */
    default Capture read() {
        return read(Detail.FULL, "");
    }

    /** Reads at least the job of this id, or every job if the id is empty. */
    Capture read(Detail detail, String jobId);

    /** Whether a later reading can differ. */
    boolean isLive();

    /** Completes "found no job ...", such as {@code in /dev/shm/floe-1000}. */
    String place();

    @Override
    default void close() {}
}
