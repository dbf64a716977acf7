package dev.floe.engine.memory;

import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/** A registration cache's row in the state file. */
final class CacheRow {
    private static final int ROWS = 256;
    private static final Table TABLE = new Table("caches", ROWS);
    private static final TextColumn NAME = TABLE.text("name", 48);
    static final NumberColumn HITS = TABLE.number("hits");
    static final NumberColumn MISSES = TABLE.number("misses");
    static final NumberColumn EVICTIONS = TABLE.number("evictions");
    static final NumberColumn INVALIDATIONS = TABLE.number("invalidations");
    static final NumberColumn REGIONS = TABLE.number("regions");
    static final NumberColumn BYTES = TABLE.number("bytes");
    static final NumberColumn MAX_REGIONS = TABLE.number("maxRegions");
    static final NumberColumn MAX_BYTES = TABLE.number("maxBytes");
    private static final NumberColumn OPEN = TABLE.number("open");
    private static final KeptRows KEPT = new KeptRows(TABLE, ROWS);

    private CacheRow() {}

    static long add(String name) {
        long row = KEPT.begin(name);
        NAME.set(row, name);
        OPEN.set(row, 1);
        Table.publish(row);
        return row;
    }

    static void close(long row, String name) {
        OPEN.set(row, 0);
        KEPT.retire(row, name);
    }
}
