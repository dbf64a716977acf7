package dev.floe.cli.launch;

/**
 * How a rank ended.
 *
 * @param leftOpen whether it had joined the job and not closed it
 */
record ExitStatus(int rank, long pid, int exitStatus, boolean leftOpen) {
    boolean failed() {
        return status() != 0;
    }

    /** The status of a job whose first failure this is. */
    int status() {
        return exitStatus == 0 && leftOpen ? 1 : exitStatus;
    }

    /** Words that follow "rank 3". */
    String how() {
        if (exitStatus == 0 && leftOpen) return "exited without closing its job";
        return Signal.ofStatus(exitStatus)
                .map(signal -> "was ended by " + signal + " (status " + exitStatus + ")")
                .orElse("exited with status " + exitStatus);
    }
}
