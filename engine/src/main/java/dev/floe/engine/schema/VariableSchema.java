package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** The variables in force, with their sources. */
public final class VariableSchema {
    public static final TableSchema TABLE = new TableSchema("variables");
    public static final NumberColumn LEVEL = TABLE.number("level", ENGINE);
    public static final NumberColumn HIDDEN = TABLE.number("hidden", ENGINE);
    public static final TextColumn NAME = TABLE.text("name", 80, ENGINE);
    public static final TextColumn TYPE = TABLE.text("type", 16, ENGINE);
    public static final TextColumn SCOPE = TABLE.text("scope", 16, ENGINE);
    public static final TextColumn SOURCE = TABLE.text("source", 16, ENGINE);
    public static final TextColumn VALUE = TABLE.text("value", 320, ENGINE);
    public static final TextColumn ORIGIN = TABLE.text("origin", 320, ENGINE);
    public static final TextColumn DEFAULT = TABLE.text("default", 96, ENGINE);
    public static final TextColumn ALLOWED = TABLE.text("allowed", 160, ENGINE);
    public static final TextColumn WORDS = TABLE.text("words", 128, ENGINE);
    public static final TextColumn HELP = TABLE.text("help", 448, ENGINE);
    public static final TextColumn SHADOWED = TABLE.text("shadowed", 416, ENGINE);
    /** In a saved table's first row: which earlier reading has the variables that this one leaves out. */
    public static final NumberColumn SAME_AS = TABLE.number("sameAs", Writer.TOOLS);

    private VariableSchema() {}
}
