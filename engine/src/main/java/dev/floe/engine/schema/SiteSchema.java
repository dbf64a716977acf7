package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** The places from which a native program calls MPI. */
public final class SiteSchema {
    public static final TableSchema TABLE = new TableSchema("sites");
    public static final NumberColumn ID = TABLE.number("id", MONITOR);
    /** How often it was called from there. */
    public static final NumberColumn CALLS = TABLE.number("calls", MONITOR);
    /** The id of the file that holds the code, or 0. */
    public static final NumberColumn MODULE = TABLE.number("module", MONITOR);
    /** The return address, as the module's own tables give addresses. */
    public static final NumberColumn ADDRESS = TABLE.number("address", MONITOR);

    public static final TextColumn CALL = TABLE.text("call", 40, MONITOR);
    /** Such as {@code solver.py:12}. Readers fill it in for compiled code. */
    public static final TextColumn LOCATION = TABLE.text("location", 112, MONITOR);

    private SiteSchema() {}
}
