package dev.floe.engine.tool;

import java.util.List;

/** A figure that the engine keeps about this process. A {@link Session} measures it. Safe on any thread. */
public interface PerformanceVariable extends ToolItem {
    /** The classes of MPI_T, in its order. */
    enum Kind {
        /** A place in {@link PerformanceVariable#states}. */
        STATE,
        /** How much of a resource is in use. */
        LEVEL,
        /** How much of a resource there is. */
        SIZE,
        /** A share, from 0 to 1. */
        PERCENTAGE,
        /** The highest that a level has been since its resource was made, or since a reset. */
        HIGH_WATERMARK,
        /** The lowest that a level has been since its resource was made, or since a reset. */
        LOW_WATERMARK,
        /** A number of events. */
        COUNTER,
        /** A sum over events, such as their bytes. */
        AGGREGATE,
        /** A sum of times, in nanoseconds. */
        TIMER,
        /** Text. */
        GENERIC
    }

    /** Says what the figure is. */
    String help();

    /** Gives the MPI_T class. */
    Kind kind();

    /**
     * Tells whether a measurement always shows the present figure, and cannot be started or stopped. That is so for all
     * but counters, aggregates and timers. Of the continuous kinds, only watermarks can be reset.
     */
    boolean isContinuous();

    /** Gives the names of a state's values; for other kinds, none. */
    List<String> states();
}
