package dev.floe.probes.crash.cause;

/** How much a message says about the cause, the strongest first. */
enum Weight {
    /** The kernel or the batch system says why it killed the job. That is printed last, and outweighs all else. */
    DECIDES,
    /** A failure with a specific reason. */
    PROVES,
    /** A failure in general terms, such as an exception, whose reason may follow in the next lines. */
    FAILS,
    /** The job was stopped from outside. A failure before that is the cause, and one after it is not. */
    STOPS,
    /** A failure that is often the consequence of another, such as a lost peer or a call of {@code MPI_Abort}. */
    FOLLOWS,
    /** How a failure ends, whatever began it. */
    TRAILS,
    /** What survivors say of a process that has gone. */
    ECHOES,
    /** The job failed, and no more is said. */
    ENDS,
    /** An error that some jobs survive. It names the cause only of a failure that it explains. */
    WARNS,
    /** A line that calls itself an error. */
    COMPLAINS,
    /** A message that never ends a job. */
    NOISE,
    /** A message whose words are no evidence about the job, such as one about Floe's own trouble. */
    HIDES,
    /** A sign that the run came to its end. */
    FINISHED;

    boolean isAtLeast(Weight other) {
        return compareTo(other) <= 0;
    }
}
