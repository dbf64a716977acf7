package dev.floe.engine.schema;

/** One row of facts about the host. Its columns are named by the facts. */
public final class HostSchema {
    public static final TableSchema TABLE = new TableSchema("host");

    private HostSchema() {}
}
