package dev.floe.engine.state;

import dev.floe.engine.api.FloeException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads a state file, whether its process is running, stopped or dead. It trusts nothing in the file. */
public final class StateReader {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final int ATTEMPTS_PER_ROW = 200;
    private static final long MAX_ROW_BYTES = 1 << 20;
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
        long end = Layout.HEADER_BYTES;
        for (int i = 0; i < count; i++) {
            MemorySegment entry = file.asSlice(Layout.entryOffset(i), Layout.ENTRY_BYTES);
            long offset = aligned(within(acquire(entry, Layout.ENTRY_OFFSET), end, file.byteSize()));
            long rowBytes = within(acquire(entry, Layout.ENTRY_ROW_BYTES), 64, MAX_ROW_BYTES);
            long capacity = within(acquire(entry, Layout.ENTRY_CAPACITY), 0, Integer.MAX_VALUE);
            end = within(offset + Layout.DESCRIPTION_BYTES + rowBytes * capacity, 0, file.byteSize());
            tables.add(readTable(entry, file.asSlice(offset, end - offset), wanted));
        }
        StateImage image = new StateImage(List.copyOf(tables));
        if (image.table("process").rows().isEmpty()) throw new FloeException("does not say whose it is");
        return image;
    }

    static TableImage readTable(MemorySegment entry, MemorySegment table, Predicate<String> wanted) {
        int rowBytes = (int) aligned(within(acquire(entry, Layout.ENTRY_ROW_BYTES), 64, MAX_ROW_BYTES));
        long used =
                within(acquire(entry, Layout.ENTRY_USED), 0, (table.byteSize() - Layout.DESCRIPTION_BYTES) / rowBytes);
        byte[] description = table.asSlice(0, Layout.DESCRIPTION_BYTES).toArray(ValueLayout.JAVA_BYTE);
        String[] lines = text(description, 0, description.length).split("\n", -1);
        if (!lines[0].equals("process") && !wanted.test(lines[0])) return new TableImage(lines[0], List.of(), 0, 0);
        List<Column> columns = new ArrayList<>();
        int end = Layout.STAMP_BYTES;
        for (int i = 1; i < lines.length - 1; i++) {
            Column column = Column.parse(lines[i], end, rowBytes);
            end = column.offset + column.bytes;
            columns.add(column);
        }

        List<RowImage> rows = new ArrayList<>();
        byte[] copy = new byte[rowBytes];
        int torn = 0;
        for (long i = 0; i < used; i++) {
            long state = copyRow(table, Layout.DESCRIPTION_BYTES + i * rowBytes, copy);
            if (state == Layout.LIVE) rows.add(decode(columns, copy));
            if (state == Layout.CHANGING) torn++;
        }
        return new TableImage(lines[0], List.copyOf(rows), Math.max(0, acquire(entry, Layout.ENTRY_LEFT_OUT)), torn);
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

    private static RowImage decode(List<Column> columns, byte[] row) {
        ByteBuffer numbers = ByteBuffer.wrap(row).order(ByteOrder.LITTLE_ENDIAN);
        Map<String, Object> values = LinkedHashMap.newLinkedHashMap(columns.size());
        for (Column column : columns) {
            switch (column.type) {
                case "number" -> values.put(column.name, numbers.getLong(column.offset));
                case "text" -> values.put(column.name, text(row, column.offset, column.bytes));
                case "choice" -> values.put(column.name, column.label(numbers.getLong(column.offset)));
                default -> {
                    // A later release's kind of column.
                }
            }
        }
        return new RowImage(Collections.unmodifiableMap(values));
    }

    private static String text(byte[] bytes, int offset, int limit) {
        int length = 0;
        while (length < limit && bytes[offset + length] != 0) length++;
        return new String(bytes, offset, length, StandardCharsets.UTF_8);
    }

    private static long acquire(MemorySegment segment, long offset) {
        return (long) LONG.getAcquire(segment, offset);
    }

    private static long within(long value, long least, long most) {
        if (value < least || value > most) throw damaged();
        return value;
    }

    private static long aligned(long value) {
        if (value % Long.BYTES != 0) throw damaged();
        return value;
    }

    private static FloeException damaged() {
        return new FloeException("is damaged or cut short");
    }

    private record Column(String name, String type, int offset, int bytes, List<String> labels) {
        static Column parse(String line, int firstFree, int rowBytes) {
            List<String> words = Arrays.asList(line.split(" "));
            if (words.size() < 4) throw damaged();
            try {
                int offset = (int) within(Long.parseLong(words.get(2)), firstFree, rowBytes);
                int bytes = (int) within(Long.parseLong(words.get(3)), Long.BYTES, rowBytes - offset);
                return new Column(words.get(0), words.get(1), offset, bytes, words.subList(4, words.size()));
            } catch (NumberFormatException e) {
                throw damaged();
            }
        }

        String label(long index) {
            return index >= 0 && index < labels.size() ? labels.get((int) index) : "unknown";
        }
    }
}
