package dev.floe.engine.schema;

import dev.floe.engine.os.Raw;

/**
 * A 64-bit column. One number may change on its own at any time; readers see its old or its new value.
 *
 * @param offset in the engine's rows, like that of every column
 */
public record NumberColumn(String name, int offset) implements Column {
    public long get(long row) {
        return Raw.getLong(Raw.ranged(row) + offset);
    }

    public void set(long row, long value) {
        Raw.putLong(Raw.ranged(row) + offset, value);
    }

    /** Adds for the row's only writer. */
    public void add(long row, long delta) {
        set(row, get(row) + delta);
    }

    /** Adds where several threads write the row, and gives the sum. */
    public long addAtomically(long row, long delta) {
        return Raw.getAndAdd(row + offset, delta) + delta;
    }
}
