package dev.floe.engine.state;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ProcessSchema;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Reads a state file, whether its process is running, stopped or dead. It trusts nothing in the file. */
public final class StateReader {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final int ATTEMPTS_PER_ROW = 200;
    static final long MAX_ROW_BYTES = 1 << 20;
    private static final long MAX_FILE_BYTES = 1L << 30;

    private StateReader() {}

    /** Throws a {@link FloeException} for a file that is missing, foreign, damaged, unfinished or too new. */
    public static StateImage read(Path file) {
        return read(file, _ -> true);
    }

    /** Like {@link #read(Path)}, but the tables that are not wanted come back empty. */
    public static StateImage read(Path file, Predicate<String> wanted) {
        if (!Files.isRegularFile(file)) throw new FloeException(file + " is gone, or is not a file");
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            // A table that joins the file between the mapping and the reading lies beyond the mapping: map again.
            while (true) {
                long size = channel.size();
                try {
                    return read(
                            channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(size, MAX_FILE_BYTES), arena),
                            wanted);
                } catch (FloeException e) {
                    if (channel.size() == size) throw new FloeException(file + " " + e.getMessage(), e);
                }
            }
        } catch (IOException | InternalError e) {
            throw new FloeException(file + " cannot be read: " + e.getMessage(), e);
        }
    }

    /** Reads a state file's bytes, which must be aligned to 8. */
    public static StateImage read(MemorySegment file, Predicate<String> wanted) {
        if (file.byteSize() < Layout.HEADER_BYTES || acquire(file, 0) != Layout.MAGIC) {
            throw new FloeException("is not a Floe state file, or its process has not finished making it");
        }
        long version = acquire(file, Layout.VERSION_OFFSET);
        if (version != Layout.VERSION) {
            throw new FloeException("has format " + version + ", and this Floe reads format " + Layout.VERSION
                    + ". Use the Floe that wrote it, or a later one.");
        }
        long count = within(acquire(file, Layout.TABLE_COUNT_OFFSET), 1, Layout.MAX_TABLES);
        List<TableImage> tables = new ArrayList<>();
        byte[] description = new byte[Layout.DESCRIPTION_BYTES];
        long end = Layout.HEADER_BYTES;
        for (int i = 0; i < count; i++) {
            MemorySegment entry = file.asSlice(Layout.entryOffset(i), Layout.ENTRY_BYTES);
            long offset = aligned(within(acquire(entry, Layout.ENTRY_OFFSET), end, file.byteSize()));
            long rowBytes = within(acquire(entry, Layout.ENTRY_ROW_BYTES), 64, MAX_ROW_BYTES);
            long capacity = within(acquire(entry, Layout.ENTRY_CAPACITY), 0, Integer.MAX_VALUE);
            end = within(offset + Layout.DESCRIPTION_BYTES + rowBytes * capacity, 0, file.byteSize());
            tables.add(readTable(entry, file.asSlice(offset, end - offset), wanted, description));
        }
        StateImage image = new StateImage(List.copyOf(tables));
        if (image.table(ProcessSchema.TABLE).rows().isEmpty()) throw new FloeException("does not say whose it is");
        return image;
    }

    static TableImage readTable(MemorySegment entry, MemorySegment table, Predicate<String> wanted) {
        return readTable(entry, table, wanted, new byte[Layout.DESCRIPTION_BYTES]);
    }

    private static TableImage readTable(
            MemorySegment entry, MemorySegment table, Predicate<String> wanted, byte[] description) {
        int rowBytes = (int) aligned(within(acquire(entry, Layout.ENTRY_ROW_BYTES), 64, MAX_ROW_BYTES));
        long used =
                within(acquire(entry, Layout.ENTRY_USED), 0, (table.byteSize() - Layout.DESCRIPTION_BYTES) / rowBytes);
        MemorySegment.copy(table, ValueLayout.JAVA_BYTE, 0, description, 0, description.length);
        RowLayout layout = RowLayout.of(RowLayout.text(description, 0, description.length));
        String name = layout.table();
        if (!name.equals(ProcessSchema.TABLE.name()) && !wanted.test(name))
            return new TableImage(name, List.of(), 0, 0);
        byte[] copy = new byte[(int) within(layout.end(), 0, rowBytes)];
        List<RowImage> rows = new ArrayList<>();
        int torn = 0;
        for (long i = 0; i < used; i++) {
            long state = copyRow(table, Layout.DESCRIPTION_BYTES + i * rowBytes, copy);
            if (state == Layout.LIVE) rows.add(layout.decode(copy));
            if (state == Layout.CHANGING) torn++;
        }
        return new TableImage(name, List.copyOf(rows), Math.max(0, acquire(entry, Layout.ENTRY_LEFT_OUT)), torn);
    }

    // The attempts are bounded because a writer may never finish the row.
    private static long copyRow(MemorySegment table, long offset, byte[] copy) {
        for (int attempt = 0; attempt < ATTEMPTS_PER_ROW; attempt++) {
            long stamp = acquire(table, offset);
            long state = stamp & Layout.STATE_BITS;
            if (state == Layout.FREE) return state;
            if (state == Layout.LIVE) {
                MemorySegment.copy(table, ValueLayout.JAVA_BYTE, offset, copy, 0, copy.length);
                // The copy must be complete before the stamp is read again.
                VarHandle.acquireFence();
                if (acquire(table, offset) == stamp) return state;
            }
            Thread.onSpinWait();
        }
        return Layout.CHANGING;
    }

    private static long acquire(MemorySegment segment, long offset) {
        return (long) LONG.getAcquire(segment, offset);
    }

    static long within(long value, long least, long most) {
        if (value < least || value > most) throw damaged();
        return value;
    }

    private static long aligned(long value) {
        if (value % Long.BYTES != 0) throw damaged();
        return value;
    }

    static FloeException damaged() {
        return new FloeException("is damaged or cut short");
    }
}
