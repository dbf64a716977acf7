package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.TOOLS;

/** Recent events. Beside these columns, a row has one for each field of its event. */
public final class EventSchema {
    public static final TableSchema TABLE = new TableSchema("events");
    public static final TextColumn TYPE = TABLE.toolText("@type");
    public static final NumberColumn START = TABLE.number("@start", TOOLS);
    public static final NumberColumn END = TABLE.number("@end", TOOLS);
    public static final TextColumn THREAD = TABLE.toolText("@thread");
    public static final NumberColumn THREAD_ID = TABLE.number("@threadId", TOOLS);
    public static final TextColumn SITE = TABLE.toolText("@site");

    private EventSchema() {}
}
