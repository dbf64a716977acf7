package dev.floe.engine.tool;

import java.util.List;

/** A setting of the engine: the same one that {@code --mca} and {@code floe set} change. Safe on any thread. */
public interface ControlVariable extends ToolItem {
    /** Says what the variable does. */
    String help();

    /** Gives MPI_T's verbosity: 1 to 3 for users, 4 to 6 for tuners, 7 to 9 for the engine's developers. */
    int level();

    /** Gives size, integer, time, flag, text, choice, list or selection. Later releases may add types. */
    String type();

    /** Describes the values that {@link #write} takes. */
    String allowed();

    /** Gives the words of a flag, a choice or a list; for other types, none. */
    List<String> allowedWords();

    /** Gives the value that holds when nobody sets one. */
    String defaultValue();

    /** Tells whether the variable can be written even while a job or a worker is open. */
    boolean isWritableAtRunTime();

    /**
     * Gives the value, as text that {@link #write} takes.
     *
     * @throws StaleHandleException when the variable is no longer valid
     */
    String read();

    /**
     * Gives a size in bytes, an integer, a time in nanoseconds, or a flag as 0 or 1. {@code inf} is {@link
     * Long#MAX_VALUE}, and {@code auto} is -1.
     *
     * @throws StaleHandleException when the variable is no longer valid
     * @throws UnsupportedOperationException for a variable of another type
     */
    long readLong();

    /** Gives the value even when the variable is no longer valid: the value outlives its component. */
    String lastValue();

    /** Says where the value came from, such as {@code default} or {@code file (/etc/floe/mca-params.conf:3)}. */
    String origin();

    /**
     * Sets the value in this process, above every other source.
     *
     * @throws dev.floe.engine.api.ConfigurationException when the value is not allowed, or the variable is read-only and
     *     a job or a worker is open
     * @throws StaleHandleException when the variable is no longer valid
     */
    void write(String value);
}
