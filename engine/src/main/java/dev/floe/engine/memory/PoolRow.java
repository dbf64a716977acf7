package dev.floe.engine.memory;

import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/** A pool's row in the state file. */
final class PoolRow {
    private static final int ROWS = 1024;
    private static final Table TABLE = new Table("pools", ROWS);
    private static final TextColumn NAME = TABLE.text("name", 64);
    private static final TextColumn OWNER = TABLE.text("owner", 56);
    static final NumberColumn IN_USE = TABLE.number("inUse");
    static final NumberColumn PEAK = TABLE.number("peak");
    static final NumberColumn CAPACITY = TABLE.number("capacity");
    static final NumberColumn CHUNKS = TABLE.number("chunks");
    // How many acquires found nothing.
    static final NumberColumn EXHAUSTED = TABLE.number("exhausted");
    private static final NumberColumn ELEMENT_BYTES = TABLE.number("elementBytes");
    private static final NumberColumn LIMIT = TABLE.number("limit");
    private static final NumberColumn OPEN = TABLE.number("open");
    private static final KeptRows KEPT = new KeptRows(TABLE, ROWS);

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
