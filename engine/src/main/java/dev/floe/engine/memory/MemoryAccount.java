package dev.floe.engine.memory;

import static dev.floe.engine.schema.MemorySchema.BLOCKS;
import static dev.floe.engine.schema.MemorySchema.BYTES;
import static dev.floe.engine.schema.MemorySchema.NAME;
import static dev.floe.engine.schema.MemorySchema.PEAK;

import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.state.Table;
import java.util.HashMap;
import java.util.Map;

/** The native memory held under one name, with its peak. It lasts as long as the process, and is thread-safe. */
public final class MemoryAccount {
    // The table's other rows are for the engine's own names.
    private static final int MAX_NAMES_OF_BUFFERS = 256;
    private static final Table TABLE = new Table(MemorySchema.TABLE, 2 * MAX_NAMES_OF_BUFFERS);
    private static final Map<String, MemoryAccount> BY_NAME = new HashMap<>();

    private final long row;
    private final Watermark.Source watermarks;

    private MemoryAccount(String name) {
        watermarks = Watermark.Source.ofAccount(name);
        row = TABLE.begin();
        NAME.set(row, name);
        Table.publish(row);
    }

    public static synchronized MemoryAccount named(String name) {
        return BY_NAME.computeIfAbsent(name, MemoryAccount::new);
    }

    /** Programs choose these names, and may never run out of new ones. Those that come too late share an account. */
    public static synchronized MemoryAccount ofBuffers(String name) {
        return named(BY_NAME.size() < MAX_NAMES_OF_BUFFERS || BY_NAME.containsKey(name) ? name : "other buffers");
    }

    /** Counts one more block of this size. */
    public synchronized void add(long bytes) {
        BLOCKS.add(row, 1);
        resize(bytes);
    }

    public synchronized void resize(long change) {
        BYTES.add(row, change);
        PEAK.set(row, Math.max(PEAK.get(row), BYTES.get(row)));
        watermarks.report(BYTES.get(row));
    }

    /** Counts one block of this size as gone. */
    public synchronized void remove(long bytes) {
        BYTES.add(row, -bytes);
        BLOCKS.add(row, -1);
    }

    public synchronized long bytes() {
        return BYTES.get(row);
    }

    public synchronized long blocks() {
        return BLOCKS.get(row);
    }
}
