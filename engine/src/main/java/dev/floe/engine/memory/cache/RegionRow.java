package dev.floe.engine.memory.cache;

import static dev.floe.engine.schema.RegionSchema.ACCESS;
import static dev.floe.engine.schema.RegionSchema.ADDRESS;
import static dev.floe.engine.schema.RegionSchema.CACHE;
import static dev.floe.engine.schema.RegionSchema.LENGTH;
import static dev.floe.engine.schema.RegionSchema.NAME;
import static dev.floe.engine.schema.RegionSchema.REFERENCES;

import dev.floe.engine.api.Region;
import dev.floe.engine.schema.RegionSchema;
import dev.floe.engine.state.Table;

/** A registered range's row in the state file. One on the Java heap has no cache and the address 0. */
public final class RegionRow {
    private static final Table TABLE = new Table(RegionSchema.TABLE, 8192);

    private RegionRow() {}

    /** Adds a row with one reference. */
    public static long add(String cache, String name, long address, long length, Region.Access access) {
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

    static void rename(long row, String name, String site) {
        Table.edit(row);
        RegionSchema.SITE.set(row, site);
        NAME.set(row, name);
        Table.publish(row);
    }

    public static void free(long row) {
        TABLE.free(row);
    }
}
