package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** Errors that a process lived through. */
public final class ErrorSchema {
    public static final TableSchema TABLE = new TableSchema("errors");
    public static final TextColumn KIND = TABLE.text("kind", 32, ENGINE);
    public static final NumberColumn PEER = TABLE.number("peer", ENGINE);
    public static final NumberColumn COUNT = TABLE.number("count", ENGINE);
    public static final NumberColumn FIRST_AT = TABLE.number("firstAt", ENGINE);
    public static final NumberColumn LAST_AT = TABLE.number("lastAt", ENGINE);
    public static final TextColumn MESSAGE = TABLE.text("message", 1400, ENGINE);

    private ErrorSchema() {}
}
