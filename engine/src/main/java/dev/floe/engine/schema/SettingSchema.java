package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** What was set for the libraries of a native process. A later row overrides an earlier one of the same name. */
public final class SettingSchema {
    /** Who has set it. */
    public enum Source {
        ENVIRONMENT,
        /** The program or its MPI, through UCX's configuration calls. */
        API,
        /** {@code floe set}. */
        SET
    }

    public static final TableSchema TABLE = new TableSchema("settings");
    public static final ChoiceColumn<Source> SOURCE = TABLE.choice("source", Source.class, MONITOR);
    /** For the environment, with its prefix. */
    public static final TextColumn NAME = TABLE.text("name", 96, MONITOR);

    public static final TextColumn VALUE = TABLE.text("value", 400, MONITOR);

    private SettingSchema() {}
}
