package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** The last collectives that a native rank has started. */
public final class CollectiveSchema {
    public static final TableSchema TABLE = new TableSchema("collectives");
    public static final NumberColumn CONTEXT = TABLE.number("context", MONITOR);
    /** Its number in its group, from 1. */
    public static final NumberColumn SEQUENCE = TABLE.number("sequence", MONITOR);

    public static final NumberColumn ROOT = TABLE.number("root", MONITOR);
    public static final NumberColumn BYTES = TABLE.number("bytes", MONITOR);
    public static final NumberColumn SITE_ID = TABLE.number("siteId", MONITOR);

    private CollectiveSchema() {}
}
