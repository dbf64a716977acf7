package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

import java.util.List;
import java.util.stream.IntStream;

/** The last MPI calls before a native process's fault, the oldest first. */
public final class HistorySchema {
    private static final int MAX_ARGUMENTS = 13;

    public static final TableSchema TABLE = new TableSchema("history");

    /** 0 where the place is not known. */
    public static final NumberColumn SITE_ID = TABLE.number("siteId", MONITOR);

    /** How often it was made in a row, with the same arguments. */
    public static final NumberColumn TIMES = TABLE.number("times", MONITOR);

    /** 1 if the failing thread was still inside it. */
    public static final NumberColumn ACTIVE = TABLE.number("active", MONITOR);

    public static final NumberColumn RESULT = TABLE.number("result", MONITOR);

    /** Whole words, whose upper half is undefined for an {@code int}. */
    public static final List<NumberColumn> ARGUMENTS = IntStream.range(0, MAX_ARGUMENTS)
            .mapToObj(index -> TABLE.number("argument" + index, MONITOR))
            .toList();

    public static final TextColumn CALL = TABLE.text("call", 48, MONITOR);

    /** As {@code mpi.h} declares them. */
    public static final TextColumn PARAMETERS = TABLE.text("parameters", 384, MONITOR);

    private HistorySchema() {}
}
