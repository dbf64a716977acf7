package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;

/** The groups that a rank belongs to. MPI's communicators, windows and files are groups too. */
public final class GroupSchema {
    public static final TableSchema TABLE = new TableSchema("groups");
    public static final NumberColumn WORKER = TABLE.number("worker", ENGINE);
    public static final NumberColumn CONTEXT = TABLE.number("context", ENGINE, MONITOR);
    public static final NumberColumn RANK = TABLE.number("rank", ENGINE, MONITOR);
    public static final NumberColumn SIZE = TABLE.number("size", ENGINE, MONITOR);
    public static final ChoiceColumn<CollectiveKind> COLLECTIVE =
            TABLE.choice("collective", CollectiveKind.class, ENGINE);
    /** The group's first collective is number 1. */
    public static final NumberColumn SEQUENCE = TABLE.number("sequence", ENGINE, MONITOR);
    /** A rank of the group, or -1. */
    public static final NumberColumn ROOT = TABLE.number("root", ENGINE);

    public static final NumberColumn BYTES = TABLE.number("bytes", ENGINE);
    public static final NumberColumn ACTIVE = TABLE.number("active", ENGINE);
    /** 1 or 2 in an intercommunicator, whose members are those of both sides; otherwise 0. */
    public static final NumberColumn SIDE = TABLE.number("side", MONITOR);
    /** 1 for one of the groups that were freed last. */
    public static final NumberColumn FREED = TABLE.number("freed", MONITOR);
    /** The call that made it. */
    public static final NumberColumn SITE_ID = TABLE.number("siteId", MONITOR);

    /** What the program calls it by. */
    public static final NumberColumn HANDLE = TABLE.number("handle", MONITOR);

    public static final TextColumn NAME = TABLE.text("name", 64, MONITOR);

    /** Job ranks in the group's order, such as 4-7,2,0. */
    public static final TextColumn MEMBERS = TABLE.text("members", 944, ENGINE, MONITOR);

    private GroupSchema() {}
}
