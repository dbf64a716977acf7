package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** The memory pools. */
public final class PoolSchema {
    public static final TableSchema TABLE = new TableSchema("pools");
    public static final TextColumn NAME = TABLE.text("name", 64, ENGINE);
    public static final TextColumn OWNER = TABLE.text("owner", 56, ENGINE);
    public static final NumberColumn IN_USE = TABLE.number("inUse", ENGINE);
    public static final NumberColumn PEAK = TABLE.number("peak", ENGINE);
    public static final NumberColumn CAPACITY = TABLE.number("capacity", ENGINE);
    public static final NumberColumn CHUNKS = TABLE.number("chunks", ENGINE);
    /** How many acquires found nothing. */
    public static final NumberColumn EXHAUSTED = TABLE.number("exhausted", ENGINE);

    public static final NumberColumn ELEMENT_BYTES = TABLE.number("elementBytes", ENGINE);
    public static final NumberColumn LIMIT = TABLE.number("limit", ENGINE);
    public static final NumberColumn OPEN = TABLE.number("open", ENGINE);

    private PoolSchema() {}
}
