package dev.floe.engine.memory.cache;

import static dev.floe.engine.schema.CacheSchema.NAME;
import static dev.floe.engine.schema.CacheSchema.OPEN;

import dev.floe.engine.memory.ClosedRows;
import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.state.Table;

/** A registration cache's row in the state file. */
final class CacheRow {
    private static final int ROWS = 256;
    private static final Table TABLE = new Table(CacheSchema.TABLE, ROWS);
    private static final ClosedRows KEPT = new ClosedRows(TABLE, ROWS);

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
