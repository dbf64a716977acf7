package dev.floe.engine.memory;

import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Raw;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands out zeroed extents of a {@link HeapFile}. Small ones are cut from shared slabs and reused by size; a large or a
 * fenced one has a mapping of its own. Thread-safe.
 */
final class Heap implements AutoCloseable {
    /** The account of what is mapped but in no buffer: free slab space, rounding, red zones and quarantine. */
    static final String SPARE = "spare buffer space";

    private static final long SLAB_BYTES = 4 << 20;
    private static final long LARGEST_SMALL = 256 << 10;
    private static final int ALIGNMENT = 64;

    private final HeapFile file = new HeapFile();
    private final Account spare = Account.named(SPARE);
    private final Set<Extent> mappings = new HashSet<>();
    private final Map<Long, Deque<Extent>> freeBySize = new HashMap<>();
    private @Nullable Extent slab;
    private long slabUsed;
    private boolean closed;

    int descriptor() {
        return file.descriptor();
    }

    synchronized Extent take(long bytes) throws OsException {
        if (bytes > LARGEST_SMALL) return map(bytes, false);
        // Four sizes to each power of two waste at most a fifth.
        long size = Raw.alignUp(Math.max(bytes, 1), Math.max(ALIGNMENT, Long.highestOneBit(bytes) / 4));
        Deque<Extent> free = freeBySize.get(size);
        if (free != null && !free.isEmpty()) {
            Extent extent = free.pop();
            Raw.ALL.asSlice(extent.address(), size).fill((byte) 0);
            return extent;
        }
        if (slab == null || slabUsed + size > SLAB_BYTES) {
            slab = map(SLAB_BYTES, false);
            slabUsed = 0;
        }
        slabUsed += size;
        return slab.slice(slabUsed - size, size);
    }

    /** Gives whole pages that no other extent shares. */
    synchronized Extent map(long bytes, boolean fenced) throws OsException {
        Extent extent = file.map(bytes, fenced);
        mappings.add(extent);
        spare.add(extent.bytes());
        MemoryEvents.post(MemoryEvent.Kind.MAP, SPARE, extent.address(), extent.bytes());
        return extent;
    }

    synchronized void give(Extent extent) {
        if (mappings.remove(extent)) {
            file.unmap(extent);
            spare.remove(extent.bytes());
            MemoryEvents.post(MemoryEvent.Kind.UNMAP, SPARE, extent.address(), extent.bytes());
        } else {
            freeBySize.computeIfAbsent(extent.bytes(), _ -> new ArrayDeque<>()).push(extent);
        }
    }

    /** Keeps the mapping around an extent for good, because a native call still uses it. */
    synchronized void abandon(Extent extent) {
        mappings.removeIf(mapping -> mapping.address() <= extent.address() && extent.address() < mapping.end());
    }

    synchronized boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (Extent mapping : List.copyOf(mappings)) give(mapping);
        file.close();
    }
}
