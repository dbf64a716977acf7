package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** One row that says where a JVM's error log and sources are. */
public final class DebuggingSchema {
    public static final TableSchema TABLE = new TableSchema("debugging");
    public static final TextColumn ERROR_LOG = TABLE.text("errorLog", 1024, ENGINE);
    public static final TextColumn SOURCES = TABLE.text("sources", 8192, ENGINE);

    private DebuggingSchema() {}
}
