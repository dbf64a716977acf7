package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;

/** The memory pools. The monitor writes -1 for a number that it cannot read. */
public final class PoolSchema {
    public static final TableSchema TABLE = new TableSchema("pools");
    public static final TextColumn NAME = TABLE.text("name", 64, ENGINE, MONITOR);
    public static final TextColumn OWNER = TABLE.text("owner", 56, ENGINE, MONITOR);
    public static final NumberColumn IN_USE = TABLE.number("inUse", ENGINE, MONITOR);
    public static final NumberColumn PEAK = TABLE.number("peak", ENGINE, MONITOR);
    public static final NumberColumn CAPACITY = TABLE.number("capacity", ENGINE, MONITOR);
    public static final NumberColumn CHUNKS = TABLE.number("chunks", ENGINE, MONITOR);
    /** How many acquires found nothing. */
    public static final NumberColumn EXHAUSTED = TABLE.number("exhausted", ENGINE);

    public static final NumberColumn ELEMENT_BYTES = TABLE.number("elementBytes", ENGINE, MONITOR);
    public static final NumberColumn LIMIT = TABLE.number("limit", ENGINE, MONITOR);
    public static final NumberColumn OPEN = TABLE.number("open", ENGINE);
    /** How many elements were still in use when the pool was closed. */
    public static final NumberColumn LEAKED = TABLE.number("leaked", MONITOR);

    private PoolSchema() {}
}
