package dev.floe.engine.state;

import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.SharedFile;
import org.jspecify.annotations.Nullable;

/** The part of the state file that holds one table. Pages are reserved as rows are first used. */
final class TableSpace {
    private static final long RESERVE_STEP = 16_384;

    private final @Nullable SharedFile file;
    private final long entry;
    private final long address;
    private final int rowBytes;
    private final int capacity;
    private long reserved;
    private int used;

    /** With no file, the memory is private and needs no reserving. */
    TableSpace(@Nullable SharedFile file, long entry, long address, int rowBytes, int capacity) {
        this.file = file;
        this.entry = entry;
        this.address = address;
        this.rowBytes = rowBytes;
        this.capacity = capacity;
    }

    static long bytes(int rowBytes, int capacity) {
        return Raw.alignUp(Layout.DESCRIPTION_BYTES + (long) rowBytes * capacity, Platform.PAGE_ALIGNMENT);
    }

    /** Gives a row that was never used, or 0 when the table or its file system is full. */
    long grow() {
        long end = Layout.DESCRIPTION_BYTES + (used + 1L) * rowBytes;
        if (used == capacity || (end > reserved && !reserve(end))) return 0;
        Raw.putRelease(entry + Layout.ENTRY_USED, ++used);
        return address + end - rowBytes;
    }

    private boolean reserve(long end) {
        long wanted = Math.min(Raw.alignUp(end, RESERVE_STEP), bytes(rowBytes, capacity));
        try {
            if (file != null) file.reserve(Raw.getLong(entry + Layout.ENTRY_OFFSET) + reserved, wanted - reserved);
            reserved = wanted;
            return true;
        } catch (OsException e) {
            StateFile.warnOfLoss(e);
            return false;
        }
    }

    boolean contains(long row) {
        return row >= address && row < address + bytes(rowBytes, capacity);
    }

    void countLeftOut(long delta) {
        Raw.getAndAdd(entry + Layout.ENTRY_LEFT_OUT, delta);
    }

    TableImage read() {
        return StateReader.readTable(
                Raw.ALL.asSlice(entry, Layout.ENTRY_BYTES), Raw.ALL.asSlice(address, bytes(rowBytes, capacity)));
    }
}
