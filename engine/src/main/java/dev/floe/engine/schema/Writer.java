package dev.floe.engine.schema;

/** Who fills a column. */
public enum Writer {
    ENGINE,
    /** The library that {@code floe watch} loads into a native MPI process. */
    MONITOR,
    /** A reader, which adds what it has observed from outside. Such columns are in snapshots but in no state file. */
    TOOLS
}
