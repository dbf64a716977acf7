package dev.floe.engine.state;

import java.util.Map;

/**
 * The state file's format. A file describes its own tables, so tables and columns can be added without a new version.
 *
 * <pre>
 * header   0 magic, written last     8 format version     16 table count
 *          64 one entry of 64 bytes per table
 * entry    0 offset of the table     8 bytes per row      16 capacity
 *          24 rows ever used         32 rows left out
 * table    a description of 4096 bytes, in lines of text; then the rows
 * row      a stamp of 8 bytes; then the columns
 * </pre>
 *
 * <p>A stamp is a sequence lock: its low two bits are the row's state, and the others count the row's changes.
 */
public final class Layout {
    /** {@code FLOESTAT} in little-endian bytes. */
    static final long MAGIC = 0x5441_5453_454f_4c46L;

    static final long VERSION = 1;
    static final int VERSION_OFFSET = 8;
    static final int TABLE_COUNT_OFFSET = 16;
    static final int HEADER_BYTES = 4096;
    static final int ENTRY_BYTES = 64;
    static final int MAX_TABLES = HEADER_BYTES / ENTRY_BYTES - 1;

    static final int ENTRY_OFFSET = 0;
    static final int ENTRY_ROW_BYTES = 8;
    static final int ENTRY_CAPACITY = 16;
    static final int ENTRY_USED = 24;
    static final int ENTRY_LEFT_OUT = 32;

    static final int DESCRIPTION_BYTES = 4096;

    static final long STATE_BITS = 3;
    static final long FREE = 0;
    static final long CHANGING = 1;
    static final long LIVE = 2;

    private Layout() {}

    /** The format's numbers by name, for a writer in another language. */
    public static Map<String, Number> constants() {
        return Map.ofEntries(
                Map.entry("FORMAT_MAGIC", MAGIC),
                Map.entry("FORMAT_VERSION", VERSION),
                Map.entry("VERSION_OFFSET", VERSION_OFFSET),
                Map.entry("TABLE_COUNT_OFFSET", TABLE_COUNT_OFFSET),
                Map.entry("HEADER_BYTES", HEADER_BYTES),
                Map.entry("ENTRY_BYTES", ENTRY_BYTES),
                Map.entry("ENTRY_OFFSET", ENTRY_OFFSET),
                Map.entry("ENTRY_ROW_BYTES", ENTRY_ROW_BYTES),
                Map.entry("ENTRY_CAPACITY", ENTRY_CAPACITY),
                Map.entry("ENTRY_USED", ENTRY_USED),
                Map.entry("ENTRY_LEFT_OUT", ENTRY_LEFT_OUT),
                Map.entry("DESCRIPTION_BYTES", DESCRIPTION_BYTES),
                Map.entry("STAMP_STATE_BITS", STATE_BITS),
                Map.entry("STAMP_FREE", FREE),
                Map.entry("STAMP_CHANGING", CHANGING),
                Map.entry("STAMP_LIVE", LIVE));
    }

    static long entryOffset(long table) {
        return (table + 1) * ENTRY_BYTES;
    }
}
