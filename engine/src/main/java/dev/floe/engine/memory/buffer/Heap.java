package dev.floe.engine.memory.buffer;

import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.memory.hook.MemoryEvents;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.SharedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands out zeroed extents of a {@link HeapFile}. Small ones are cut from shared slabs and reused by size; a large or a
 * fenced one has a mapping of its own. Thread-safe.
 */
public final class Heap implements AutoCloseable {
    /** The account of what is mapped but in no buffer: free slab space, rounding, red zones and quarantine. */
    public static final String SPARE = "spare buffer space";

    private static final long SLAB_BYTES = 4 << 20;
    private static final long LARGEST_SMALL = 256 << 10;
    private static final int ALIGNMENT = 64;

    private final HeapFile file = new HeapFile();
    private final MemoryAccount spare = MemoryAccount.named(SPARE);
    private final Map<Long, Deque<Extent>> freeBySize = new HashMap<>();
    // The mappings in the order of their addresses, for senders to search without a lock.
    private volatile Extent[] sorted = {};
    private long inode = -1;
    private @Nullable Extent slab;
    private long slabUsed;
    private boolean closed;

    public int descriptor() {
        return file.descriptor();
    }

    /** Where a range lies in the file, or {@link Extent#PRIVATE} if it is not all there. */
    public long fileOffsetOf(long address, long length) {
        Extent[] all = sorted;
        int index = indexAbove(all, address) - 1;
        return index >= 0 && length <= all[index].end() - address ? all[index].fileOffsetOf(address) : Extent.PRIVATE;
    }

    private static int indexAbove(Extent[] all, long address) {
        int low = 0;
        int high = all.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (all[middle].address() <= address) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    public synchronized long inode() {
        try {
            if (inode == -1) inode = SharedFile.adopt(descriptor()).inode();
            return inode;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
    public synchronized Extent map(long bytes, boolean fenced) throws OsException {
        Extent extent = file.map(bytes, fenced);
        Extent[] grown = Arrays.copyOf(sorted, sorted.length + 1);
        int at = indexAbove(sorted, extent.address());
        System.arraycopy(grown, at, grown, at + 1, grown.length - at - 1);
        grown[at] = extent;
        sorted = grown;
        spare.add(extent.bytes());
        MemoryEvents.post(MemoryEvent.Kind.MAP, SPARE, extent.address(), extent.bytes());
        return extent;
    }

    synchronized void give(Extent extent) {
        int at = indexAbove(sorted, extent.address()) - 1;
        if (at >= 0 && sorted[at].equals(extent)) {
            unlist(at);
            file.unmap(extent);
            spare.remove(extent.bytes());
            MemoryEvents.post(MemoryEvent.Kind.UNMAP, SPARE, extent.address(), extent.bytes());
        } else {
            freeBySize.computeIfAbsent(extent.bytes(), _ -> new ArrayDeque<>()).push(extent);
        }
    }

    /** Keeps the mapping around an extent for good, because a native call still uses it. */
    synchronized void abandon(Extent extent) {
        int at = indexAbove(sorted, extent.address()) - 1;
        if (at >= 0 && extent.address() < sorted[at].end()) unlist(at);
    }

    private void unlist(int at) {
        Extent[] shrunk = Arrays.copyOf(sorted, sorted.length - 1);
        System.arraycopy(sorted, at + 1, shrunk, at, shrunk.length - at);
        sorted = shrunk;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (Extent mapping : sorted) give(mapping);
        file.close();
    }
}
