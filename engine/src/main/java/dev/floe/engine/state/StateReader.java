package dev.floe.engine.state;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ProcessSchema;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Reads a state file, whether its process is running, stopped or dead. It trusts nothing in the file. */
public final class StateReader {
    private static final int DESCRIPTION_WORDS = Layout.DESCRIPTION_BYTES / Long.BYTES;
    private static final int DESCRIPTION_STEP_WORDS = DESCRIPTION_WORDS / 8;
    private static final int ATTEMPTS_PER_ROW = 200;
    static final long MAX_ROW_BYTES = 1 << 20;
    private static final long MAX_FILE_BYTES = 1L << 30;

    private final Predicate<String> wanted;
    private long[] copy = new long[2 * DESCRIPTION_WORDS];

    private StateReader(Predicate<String> wanted) {
        this.wanted = wanted;
    }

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
    public static StateImage read(MemorySegment bytes, Predicate<String> wanted) {
        LongBuffer file = wordsOf(bytes);
        if (bytes.byteSize() < Layout.HEADER_BYTES || acquire(file, 0) != Layout.MAGIC) {
            throw new FloeException("is not a Floe state file, or its process has not finished making it");
        }
        long version = field(file, Layout.VERSION_OFFSET);
        if (version != Layout.VERSION) {
            throw new FloeException("has format " + version + ", and this Floe reads format " + Layout.VERSION
                    + ". Use the Floe that wrote it, or a later one.");
        }
        long count = within(field(file, Layout.TABLE_COUNT_OFFSET), 1, Layout.MAX_TABLES);
        StateReader reader = new StateReader(wanted);
        List<TableImage> tables = new ArrayList<>();
        long end = Layout.HEADER_BYTES;
        for (int i = 0; i < count; i++) {
            LongBuffer entry = file.slice((int) Layout.entryOffset(i) / Long.BYTES, Layout.ENTRY_BYTES / Long.BYTES);
            int start = words(field(entry, Layout.ENTRY_OFFSET), end, bytes.byteSize());
            long capacity = within(field(entry, Layout.ENTRY_CAPACITY), 0, Integer.MAX_VALUE);
            end = (start + DESCRIPTION_WORDS + rowWords(entry) * capacity) * Long.BYTES;
            LongBuffer table = file.slice(start, words(end, 0, bytes.byteSize()) - start);
            // Only the description has the name, and reading that costs a page fault.
            if (field(entry, Layout.ENTRY_USED) != 0 || field(entry, Layout.ENTRY_LEFT_OUT) != 0)
                tables.add(reader.readTable(entry, table));
        }
        StateImage image = new StateImage(tables);
        if (image.table(ProcessSchema.TABLE).rows().isEmpty()) throw new FloeException("does not say whose it is");
        return image;
    }

    static TableImage readTable(MemorySegment entry, MemorySegment table) {
        return new StateReader(_ -> true).readTable(wordsOf(entry), wordsOf(table));
    }

    private TableImage readTable(LongBuffer entry, LongBuffer table) {
        int rowWords = rowWords(entry);
        int used = (int) within(field(entry, Layout.ENTRY_USED), 0, (table.limit() - DESCRIPTION_WORDS) / rowWords);
        RowLayout layout = readLayout(table);
        String name = layout.table();
        if (!name.equals(ProcessSchema.TABLE.name()) && !wanted.test(name))
            return new TableImage(name, List.of(), 0, 0);
        int words = (int) within(layout.end(), 0, rowWords);
        int[] ends = new int[used];
        int rows = 0;
        int torn = 0;
        int end = 0;
        for (int i = 0; i < used; i++) {
            long state = copyRow(table, DESCRIPTION_WORDS + i * rowWords, end, words);
            if (state == Layout.CHANGING) torn++;
            if (state != Layout.LIVE) continue;
            // A long text ends in zeros, which are not kept. The stamp is never zero.
            end += words;
            while (copy[end - 1] == 0) end--;
            ends[rows++] = end;
        }
        List<RowImage> packed = new PackedRows(layout, Arrays.copyOf(copy, end), Arrays.copyOf(ends, rows));
        return new TableImage(name, packed, Math.max(0, field(entry, Layout.ENTRY_LEFT_OUT)), torn);
    }

    // Most of a description's room is zeros.
    private RowLayout readLayout(LongBuffer table) {
        int length = 0;
        do {
            table.get(length, copy, length, DESCRIPTION_STEP_WORDS);
            length += DESCRIPTION_STEP_WORDS;
        } while (length < DESCRIPTION_WORDS && copy[length - 1] != 0);
        return RowLayout.of(copy, length);
    }

    // The attempts are bounded because a writer may never finish the row.
    private long copyRow(LongBuffer table, int from, int to, int words) {
        for (int attempt = 0; attempt < ATTEMPTS_PER_ROW; attempt++) {
            long stamp = acquire(table, from);
            long state = stamp & Layout.STATE_BITS;
            if (state == Layout.FREE) return state;
            if (state == Layout.LIVE) {
                if (to + words > copy.length) copy = Arrays.copyOf(copy, 2 * (to + words));
                table.get(from, copy, to, words);
                // The copy must be complete before the stamp is read again.
                VarHandle.acquireFence();
                copy[to] = stamp;
                if (acquire(table, from) == stamp) return state;
            }
            Thread.onSpinWait();
        }
        return Layout.CHANGING;
    }

    // Tools run without the optimising compiler, and a segment's accessors are then several times slower.
    private static LongBuffer wordsOf(MemorySegment segment) {
        return segment.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    private static int rowWords(LongBuffer entry) {
        return words(field(entry, Layout.ENTRY_ROW_BYTES), 64, MAX_ROW_BYTES);
    }

    private static long field(LongBuffer header, int byteOffset) {
        return acquire(header, byteOffset / Long.BYTES);
    }

    private static long acquire(LongBuffer words, int index) {
        long word = words.get(index);
        VarHandle.acquireFence();
        return word;
    }

    /** A number of bytes that must lie within limits and fill whole words. */
    static int words(long bytes, long least, long most) {
        if (within(bytes, least, most) % Long.BYTES != 0) throw damaged();
        return (int) (bytes / Long.BYTES);
    }

    private static long within(long value, long least, long most) {
        if (value < least || value > most) throw damaged();
        return value;
    }

    static FloeException damaged() {
        return new FloeException("is damaged or cut short");
    }
}
