package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** One row that says where the flight recorder keeps its files. */
public final class RecorderSchema {
    public static final TableSchema TABLE = new TableSchema("recorder");
    public static final TextColumn REPOSITORY = TABLE.text("repository", 1016, ENGINE);

    private RecorderSchema() {}
}
