package dev.floe.engine.schema;

/** A process's stacks: a row about all of them, then one for each thread. */
public final class StackSchema {
    public static final TableSchema TABLE = new TableSchema("stacks");
    public static final TextColumn NOTE = TABLE.toolText("note");
    public static final TextColumn FAULTING = TABLE.toolText("faulting");
    public static final TextColumn DUMP = TABLE.toolText("dump");

    private StackSchema() {}
}
