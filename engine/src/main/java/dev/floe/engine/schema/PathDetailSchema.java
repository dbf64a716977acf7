package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** The long texts of each path. They have a table of their own so that a diagnosis need not read them. */
public final class PathDetailSchema {
    public static final TableSchema TABLE = new TableSchema("path_details");
    public static final NumberColumn PATH_ID = TABLE.number("pathId", MONITOR);
    /** How many words found no room in the list of peers. */
    public static final NumberColumn UNLISTED = TABLE.number("unlisted", MONITOR);
    /** Words that each end in a space: a range such as {@code 4-7}, or {@code @} and the hash of a UCX address. */
    public static final TextColumn PEERS = TABLE.text("peers", 4096, MONITOR);
    /** The lines in which UCX prints which protocol it takes for which sizes. */
    public static final TextColumn PROTOCOLS = TABLE.text("protocols", 3560, MONITOR);

    private PathDetailSchema() {}
}
