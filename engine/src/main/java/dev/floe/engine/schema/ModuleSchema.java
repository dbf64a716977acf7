package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** The executable and the libraries that call sites lie in. */
public final class ModuleSchema {
    public static final TableSchema TABLE = new TableSchema("modules");
    public static final NumberColumn ID = TABLE.number("id", MONITOR);
    public static final NumberColumn BYTES = TABLE.number("bytes", MONITOR);
    /** In epoch seconds. With the size, it shows whether the file has been rebuilt since. */
    public static final NumberColumn MODIFIED_AT = TABLE.number("modifiedAt", MONITOR);

    public static final TextColumn PATH = TABLE.text("path", 992, MONITOR);

    private ModuleSchema() {}
}
