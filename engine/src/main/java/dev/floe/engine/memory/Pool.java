package dev.floe.engine.memory;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Raw;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Off-heap elements of one size, for one thread at a time. The free list and the ownership are on the Java heap, where
 * no overrun reaches them. An element is a handle that is never negative, and is not an index: it also names its pool.
 */
public final class Pool implements AutoCloseable {
    private static final int INDEX_BITS = 23;
    private static final int MOST_ELEMENTS = 1 << INDEX_BITS;
    private static final AtomicInteger TAGS = new AtomicInteger();

    private final String name;
    private final int alignment;
    private final int chunkElements;
    private final int limit;
    private final long stride;
    private final int tag = (TAGS.incrementAndGet() & 0xff) << INDEX_BITS;
    private final long row;
    private final List<NativeMemory> chunks = new ArrayList<>();
    private long[] addresses = {};
    private boolean[] held = {};
    private int[] free = {};
    private int freeCount;
    private int capacity;
    private int inUse;
    private int peak;
    private boolean closed;

    /** Takes no memory until the first {@link #acquire} or {@link #reserve}. */
    public Pool(String name, int elementBytes, int alignment, int chunkElements, long maxElements) {
        this.name = name;
        this.alignment = alignment;
        this.chunkElements = chunkElements;
        limit = (int) Math.min(maxElements, MOST_ELEMENTS);
        stride = Raw.alignUp(elementBytes, alignment);
        row = PoolRow.add(name, elementBytes, limit);
    }

    /** Names the owner in the pool's row, such as {@code worker 0}. */
    public Pool ownedBy(String owner) {
        PoolRow.setOwner(row, owner);
        return this;
    }

    /** Grows by the first chunk now, if it can. */
    public void reserve() {
        if (capacity == 0) grow();
    }

    /** Gives the element that was released last, or -1 when the pool is at its limit or cannot grow. */
    public int acquire() {
        if (freeCount == 0 && !grow()) {
            PoolRow.EXHAUSTED.add(row, 1);
            return -1;
        }
        int index = free[--freeCount];
        held[index] = true;
        PoolRow.IN_USE.set(row, ++inUse);
        if (inUse > peak) {
            peak = inUse;
            PoolRow.PEAK.set(row, peak);
        }
        return tag | index;
    }

    public long address(int element) {
        return addresses[element ^ tag];
    }

    public void release(int element) {
        int index = element ^ tag;
        if (index < 0 || index >= capacity || !held[index]) throw new FloeException("bad release to pool " + name);
        held[index] = false;
        free[freeCount++] = index;
        PoolRow.IN_USE.set(row, --inUse);
    }

    private boolean grow() {
        int count = Math.min(chunkElements, limit - capacity);
        if (count == 0 || closed) return false;
        NativeMemory chunk;
        try {
            chunk = NativeMemory.allocate("pool " + name, count * stride, alignment);
        } catch (RequestException _) {
            return false;
        }
        chunks.add(chunk);
        addresses = Arrays.copyOf(addresses, capacity + count);
        held = Arrays.copyOf(held, capacity + count);
        free = Arrays.copyOf(free, capacity + count);
        for (int i = count - 1; i >= 0; i--) {
            addresses[capacity + i] = chunk.address() + i * stride;
            free[freeCount++] = capacity + i;
        }
        capacity += count;
        PoolRow.CAPACITY.set(row, capacity);
        PoolRow.CHUNKS.add(row, 1);
        return true;
    }

    /** Frees the memory and reports the elements that were not returned. A second call does nothing. */
    @Override
    public void close() {
        if (closed) return;
        Leaks leaks = new Leaks("pool '" + name + "'");
        for (int i = 0; i < inUse; i++) leaks.add("element of pool '" + name + "'", "");
        discard();
        leaks.report();
    }

    /** Closes with no report. */
    public void discard() {
        if (closed) return;
        closed = true;
        freeCount = 0;
        chunks.forEach(NativeMemory::close);
        PoolRow.close(row, name);
    }
}
