package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.TOOLS;

/** One row that says what a living process takes of its host. Lists of CPUs are written as Linux does: {@code 0-3,8}. */
public final class ResourceSchema {
    public static final TableSchema TABLE = new TableSchema("resources");

    /** The processor time of all its threads, and when that was read. */
    public static final NumberColumn CPU_MILLIS = TABLE.number("cpuMillis", TOOLS);

    public static final NumberColumn AT = TABLE.number("at", TOOLS);
    public static final NumberColumn RESIDENT_BYTES = TABLE.number("residentBytes", TOOLS);
    public static final NumberColumn THREADS = TABLE.number("threads", TOOLS);

    /** The CPUs on which its main thread may run. */
    public static final TextColumn CPUS = TABLE.toolText("cpus");

    /** The cores of those CPUs, each by the number of its first hardware thread. */
    public static final TextColumn CORES = TABLE.toolText("cores");

    /** How many cores its host, or its container, has. */
    public static final NumberColumn HOST_CORES = TABLE.number("hostCores", TOOLS);

    /** 1 if it may not run on all the CPUs of its host or container. */
    public static final NumberColumn BOUND = TABLE.number("bound", TOOLS);

    private ResourceSchema() {}
}
