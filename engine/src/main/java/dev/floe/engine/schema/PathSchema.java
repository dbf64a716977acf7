package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** The ways by which a native process reaches its peers. Peers that are reached alike share a row. */
public final class PathSchema {
    /** Whose transport it is. */
    public enum Kind {
        BTL,
        MTL,
        UCX,
        OFI
    }

    public static final TableSchema TABLE = new TableSchema("paths");
    public static final NumberColumn ID = TABLE.number("id", MONITOR);
    public static final ChoiceColumn<Kind> KIND = TABLE.choice("kind", Kind.class, MONITOR);
    /** The component or provider; for UCX, a line for each lane, such as {@code tcp/eth0.0 am rma_bw#0}. */
    public static final TextColumn LANES = TABLE.text("lanes", 488, MONITOR);

    private PathSchema() {}
}
