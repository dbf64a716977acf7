package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;

/** The registration caches. */
public final class CacheSchema {
    public static final TableSchema TABLE = new TableSchema("caches");
    public static final TextColumn NAME = TABLE.text("name", 48, ENGINE, MONITOR);
    public static final NumberColumn HITS = TABLE.number("hits", ENGINE, MONITOR);
    public static final NumberColumn MISSES = TABLE.number("misses", ENGINE, MONITOR);
    public static final NumberColumn EVICTIONS = TABLE.number("evictions", ENGINE, MONITOR);
    public static final NumberColumn INVALIDATIONS = TABLE.number("invalidations", ENGINE, MONITOR);
    public static final NumberColumn REGIONS = TABLE.number("regions", ENGINE, MONITOR);
    public static final NumberColumn BYTES = TABLE.number("bytes", ENGINE, MONITOR);
    public static final NumberColumn MAX_REGIONS = TABLE.number("maxRegions", ENGINE, MONITOR);
    public static final NumberColumn MAX_BYTES = TABLE.number("maxBytes", ENGINE, MONITOR);
    public static final NumberColumn OPEN = TABLE.number("open", ENGINE);
    public static final NumberColumn PEAK_BYTES = TABLE.number("peakBytes", ENGINE);

    private CacheSchema() {}
}
