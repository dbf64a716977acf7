package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** The stack of a native process's failing thread, innermost first. Of a deep one, only both ends are kept. */
public final class FrameSchema {
    public static final TableSchema TABLE = new TableSchema("frames");

    /** How many frames lie further in. */
    public static final NumberColumn DEPTH = TABLE.number("depth", MONITOR);

    /** Within the instruction that failed or called. */
    public static final NumberColumn ADDRESS = TABLE.number("address", MONITOR);

    private FrameSchema() {}
}
