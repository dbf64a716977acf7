package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** Native memory, by what it is held for. */
public final class MemorySchema {
    public static final TableSchema TABLE = new TableSchema("memory");
    public static final TextColumn NAME = TABLE.text("name", 96, ENGINE);
    public static final NumberColumn BYTES = TABLE.number("bytes", ENGINE);
    public static final NumberColumn PEAK = TABLE.number("peak", ENGINE);
    public static final NumberColumn BLOCKS = TABLE.number("blocks", ENGINE);

    private MemorySchema() {}
}
