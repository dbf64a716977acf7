package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.TOOLS;

/** Ranks of the process's job that their launcher has seen end. */
public final class EndedRankSchema {
    public static final TableSchema TABLE = new TableSchema("endedRanks");
    public static final NumberColumn RANK = TABLE.number("rank", TOOLS);
    public static final NumberColumn AT = TABLE.number("at", TOOLS);

    private EndedRankSchema() {}
}
