package dev.floe.engine.memory;

import dev.floe.engine.api.Region;
import dev.floe.engine.state.ChoiceColumn;
import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/** A registered range's row in the state file. One on the Java heap has no cache and the address 0. */
final class RegionRow {
    private static final Table TABLE = new Table("regions", 8192);
    private static final TextColumn CACHE = TABLE.text("cache", 48);
    private static final TextColumn NAME = TABLE.text("name", 104);
    private static final NumberColumn ADDRESS = TABLE.number("address");
    private static final NumberColumn LENGTH = TABLE.number("length");
    static final NumberColumn REFERENCES = TABLE.number("references");
    private static final ChoiceColumn<Region.Access> ACCESS = TABLE.choice("access", Region.Access.class);

    private RegionRow() {}

    /** Adds a row with one reference. */
    static long add(String cache, String name, long address, long length, Region.Access access) {
        long row = TABLE.begin();
        CACHE.set(row, cache);
        NAME.set(row, name);
        ADDRESS.set(row, address);
        LENGTH.set(row, length);
        REFERENCES.set(row, 1);
        ACCESS.set(row, access);
        Table.publish(row);
        return row;
    }

    static void rename(long row, String name) {
        Table.edit(row);
        NAME.set(row, name);
        Table.publish(row);
    }

    static void free(long row) {
        TABLE.free(row);
    }
}
