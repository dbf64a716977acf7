package dev.floe.engine.tool;

/**
 * One session's view of one performance variable: MPI_T's handle. A counter, an aggregate or a timer adds up what happens
 * while it is started. Safe on any thread; it never blocks a worker.
 *
 * <p>Every method but {@link #variable} throws {@link StaleHandleException} when the variable is no longer valid or the
 * session is closed. A method that does not suit the variable's kind throws {@link UnsupportedOperationException}.
 */
public interface Measurement {
    /** Gives what is measured. */
    PerformanceVariable variable();

    /** Starts to count, unless it does already. Not for a continuous variable. */
    void start();

    /** Stops counting, and keeps the count. Not for a continuous variable. */
    void stop();

    /**
     * Sets the count to zero, and leaves it started or stopped. A watermark starts again from the present level, in this
     * measurement only. Not for any other continuous variable.
     */
    void reset();

    /** Gives the figure. Not for a percentage or a generic variable. */
    long read();

    /** Reads and resets in one step, so that no event falls between the two. For the same kinds as {@link #reset}. */
    long readAndReset();

    /** Gives the figure of any kind but generic. */
    double readDouble();

    /** Gives the figure of any kind as text; for a state, its name. */
    String readText();
}
