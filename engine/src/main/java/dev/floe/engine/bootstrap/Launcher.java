package dev.floe.engine.bootstrap;

/** A process's link to whatever started it. There is one per process, and it outlives each join. */
interface Launcher {
    Placement placement();

    /** Gathers one value from every rank. All ranks count their rounds alike, from 0. */
    byte[][] exchange(int round, byte[] mine);

    /** Says whether the process has a job open, since to end in that state is a failure. */
    void setJoined(boolean joined);

    /** Asks for the end of the whole job, unless this process's exit status is enough for that. */
    default void abort(int status, String reason) {}
}
