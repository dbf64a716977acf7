package dev.floe.engine.state;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Makes a state file small, so that it is quick to copy and to read. */
public final class StateFuzzing {
    private StateFuzzing() {}

    /** A copy with at most so many rows in each table, and no room for more. */
    public static MemorySegment shrink(MemorySegment file, int mostRows) {
        MemorySegment small = Arena.ofAuto().allocate(file.byteSize(), Long.BYTES);
        small.copyFrom(file.asSlice(0, Layout.HEADER_BYTES));
        long end = Layout.HEADER_BYTES;
        for (int table = 0; table < word(file, Layout.TABLE_COUNT_OFFSET); table++) {
            MemorySegment entry = small.asSlice(Layout.entryOffset(table), Layout.ENTRY_BYTES);
            long rows = Math.min(mostRows, word(entry, Layout.ENTRY_USED));
            long bytes = Layout.DESCRIPTION_BYTES + rows * word(entry, Layout.ENTRY_ROW_BYTES);
            MemorySegment.copy(file, word(entry, Layout.ENTRY_OFFSET), small, end, bytes);
            entry.set(ValueLayout.JAVA_LONG, Layout.ENTRY_OFFSET, end);
            entry.set(ValueLayout.JAVA_LONG, Layout.ENTRY_CAPACITY, rows);
            entry.set(ValueLayout.JAVA_LONG, Layout.ENTRY_USED, rows);
            end += bytes;
        }
        return small.asSlice(0, end);
    }

    private static long word(MemorySegment memory, long offset) {
        return memory.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
    }
}
