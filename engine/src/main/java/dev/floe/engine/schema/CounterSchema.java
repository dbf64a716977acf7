package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** Named counts. */
public final class CounterSchema {
    public static final TableSchema TABLE = new TableSchema("counters");
    public static final NumberColumn VALUE = TABLE.number("value", ENGINE);
    public static final TextColumn NAME = TABLE.text("name", 64, ENGINE);
    public static final TextColumn HELP = TABLE.text("help", 176, ENGINE);

    private CounterSchema() {}
}
