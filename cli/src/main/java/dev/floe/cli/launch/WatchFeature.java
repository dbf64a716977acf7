package dev.floe.cli.launch;

import java.util.Map;

/** What an option of {@code floe watch} tells the monitor, and does beside the job. */
interface WatchFeature {
    /** What the monitor is to find in its environment. {@code --print-env} uses nothing else. */
    Map<String, String> variables();

    /** Whether {@code floe watch} must stay as the job's parent for it, rather than become the command. */
    default boolean staysBesideJob() {
        return true;
    }

    /** Runs many times a second while the job does. */
    default void poll(WatchedRanks ranks) {}

    /** Runs when the job has ended, or has been ended, and gives the status to exit with. */
    default int finish(WatchedRanks ranks, int status) {
        return status;
    }
}
