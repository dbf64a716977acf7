package dev.floe.engine.memory.pool;

import static dev.floe.engine.schema.PoolSchema.ELEMENT_BYTES;
import static dev.floe.engine.schema.PoolSchema.LIMIT;
import static dev.floe.engine.schema.PoolSchema.NAME;
import static dev.floe.engine.schema.PoolSchema.OPEN;
import static dev.floe.engine.schema.PoolSchema.OWNER;

import dev.floe.engine.memory.ClosedRows;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.state.Table;

/** A pool's row in the state file. */
final class PoolRow {
    private static final int ROWS = 1024;
    private static final Table TABLE = new Table(PoolSchema.TABLE, ROWS);
    private static final ClosedRows KEPT = new ClosedRows(TABLE, ROWS);

    private PoolRow() {}

    static long add(String name, int elementBytes, long limit) {
        long row = KEPT.begin(name);
        NAME.set(row, name);
        OWNER.set(row, "engine");
        ELEMENT_BYTES.set(row, elementBytes);
        LIMIT.set(row, limit);
        OPEN.set(row, 1);
        Table.publish(row);
        return row;
    }

    static void setOwner(long row, String owner) {
        Table.edit(row);
        OWNER.set(row, owner);
        Table.publish(row);
    }

    static void close(long row, String name) {
        OPEN.set(row, 0);
        KEPT.retire(row, name);
    }
}
