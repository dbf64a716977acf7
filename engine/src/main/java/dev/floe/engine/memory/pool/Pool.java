package dev.floe.engine.memory.pool;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.BufferEvents;
import dev.floe.engine.event.Events;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.memory.NativeMemory;
import dev.floe.engine.memory.ResourceRows;
import dev.floe.engine.memory.Watermark;
import dev.floe.engine.memory.guard.AllocationTrace;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.guard.LeakReport;
import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.state.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Off-heap elements of one size, for one thread at a time. The free list and the ownership are on the Java heap, where
 * no overrun reaches them. An element is a handle that is never negative, and is not an index: it also names its pool.
 */
public final class Pool implements AutoCloseable {
    private static final int MAX_ELEMENTS = Integer.MAX_VALUE / PoolTags.COUNT + 1;
    private static final ResourceRows ROWS = new ResourceRows(PoolSchema.TABLE, 1024, PoolSchema.NAME, PoolSchema.OPEN);

    private final String name;
    private final int elementBytes;
    private final int alignment;
    private final int chunkElements;
    private final int limit;
    private final int tag;
    private final long row;
    private final Watermark.Source watermarks;
    private final @Nullable PoolGuard guard;
    private final List<NativeMemory> chunks = new ArrayList<>();
    private long[] addresses = {};
    private boolean[] held = {};
    private int[] free = {};
    private int freeCount;
    private int capacity;
    private int inUse;
    private int peak;
    private @Nullable AllocationTrace closed;

    /** Takes no memory until the first {@link #acquire} or {@link #reserve}. */
    public Pool(String name, int elementBytes, int alignment, int chunkElements, long maxElements) {
        if (elementBytes < 1 || Integer.bitCount(alignment) != 1 || chunkElements < 1 || maxElements < 0) {
            throw new IllegalArgumentException(
                    "pool '" + name + "' needs positive sizes and a power of two to align to");
        }
        this.name = name;
        this.elementBytes = elementBytes;
        this.alignment = alignment;
        this.chunkElements = chunkElements;
        limit = (int) Math.min(maxElements, MAX_ELEMENTS);
        row = ROWS.begin(name);
        PoolSchema.OWNER.set(row, "engine");
        PoolSchema.ELEMENT_BYTES.set(row, elementBytes);
        PoolSchema.LIMIT.set(row, limit);
        Table.publish(row);
        watermarks = Watermark.Source.ofPool(name);
        tag = PoolTags.take(toString()) * MAX_ELEMENTS;
        GuardMode mode = GuardMode.mode();
        guard = mode == GuardMode.OFF ? null : new PoolGuard(this, mode, elementBytes, alignment);
    }

    /** Names the owner in the pool's row, such as {@code worker 0}. */
    public Pool ownedBy(String owner) {
        Table.edit(row);
        PoolSchema.OWNER.set(row, owner);
        Table.publish(row);
        return this;
    }

    /** Grows by the first chunk now, if it can. */
    public void reserve() {
        if (capacity == 0) grow();
    }

    /** Gives the element that was released last, or -1 when the pool is at its limit or cannot grow. */
    public int acquire() {
        if (freeCount == 0 && !refill()) return exhausted();
        if (guard != null) guard.acquiring(free[freeCount - 1]);
        int index = free[--freeCount];
        held[index] = true;
        PoolSchema.IN_USE.set(row, ++inUse);
        if (inUse > peak) {
            peak = inUse;
            PoolSchema.PEAK.set(row, peak);
        }
        watermarks.report(inUse);
        return tag | index;
    }

    public long address(int element) {
        int index = element ^ tag;
        if (index < 0 || index >= capacity) throw misuse(element, "used with");
        return addresses[index];
    }

    /** Takes an element back. After the pool's close there is nothing left to do. */
    public void release(int element) {
        int index = element ^ tag;
        if (index < 0 || index >= capacity || !held[index]) {
            if (closed != null) return;
            throw misuse(element, "released to");
        }
        int reusable = guard == null ? index : guard.releasing(index);
        held[index] = false;
        if (reusable >= 0) free[freeCount++] = reusable;
        PoolSchema.IN_USE.set(row, --inUse);
    }

    /** Checks every red zone and all poison now, if the pool is guarded. */
    public void check() {
        if (guard != null) guard.check();
    }

    /** Checks the guards, frees the memory and reports what was not returned. A second call does nothing. */
    @Override
    public void close() {
        LeakReport leaks = new LeakReport(toString());
        String what = "element of " + this;
        for (int index = 0; index < capacity; index++) {
            if (held[index]) leaks.add(what, guard == null ? "" : guard.acquiredAt(index));
        }
        try {
            check();
        } finally {
            discard();
        }
        leaks.report();
    }

    /** Closes with no check and no report. */
    public void discard() {
        if (closed != null) return;
        closed = guard == null ? AllocationTrace.UNKNOWN : AllocationTrace.capture(GuardMode.mode());
        freeCount = 0;
        capacity = 0;
        ROWS.close(row, name);
        PoolTags.giveBack(tag / MAX_ELEMENTS, toString());
        for (NativeMemory chunk : chunks) chunk.close();
    }

    @Override
    public String toString() {
        return "pool '" + name + "'";
    }

    int capacity() {
        return capacity;
    }

    long addressAt(int index) {
        return addresses[index];
    }

    boolean isHeld(int index) {
        return held[index];
    }

    private boolean refill() {
        if (grow()) return true;
        int pardoned = guard == null ? -1 : guard.pardon();
        if (pardoned >= 0) free[freeCount++] = pardoned;
        return pardoned >= 0;
    }

    private int exhausted() {
        PoolSchema.EXHAUSTED.add(row, 1);
        if (Events.on) BufferEvents.poolExhausted(name, capacity);
        return -1;
    }

    private boolean grow() {
        if (closed != null) throw usedAfterClose(closed);
        int count = Math.min(chunkElements, limit - capacity);
        if (count == 0) return false;
        long zone = guard == null ? 0 : guard.zoneBytes();
        long lead = Raw.alignUp(zone, alignment);
        long stride = Raw.alignUp(elementBytes + zone, alignment);
        try {
            chunks.add(NativeMemory.allocate("pool " + name, lead + count * stride, alignment));
        } catch (RequestException _) {
            return false;
        }
        makeRoom(capacity + count);
        for (int index = capacity + count - 1; index >= capacity; index--) {
            addresses[index] = chunks.getLast().address() + lead + (index - capacity) * stride;
            free[freeCount++] = index;
            if (guard != null) guard.added(index);
        }
        capacity += count;
        grew();
        return true;
    }

    private void grew() {
        PoolSchema.CAPACITY.set(row, capacity);
        PoolSchema.CHUNKS.set(row, chunks.size());
        if (Events.on) BufferEvents.poolGrew(name, capacity);
    }

    private void makeRoom(int elements) {
        if (elements <= addresses.length) return;
        int length = Math.clamp(2L * addresses.length, elements, limit);
        addresses = Arrays.copyOf(addresses, length);
        held = Arrays.copyOf(held, length);
        free = Arrays.copyOf(free, length);
    }

    private FloeException misuse(int element, String verb) {
        if (closed != null) return usedAfterClose(closed);
        int index = element % MAX_ELEMENTS;
        if (element >= 0 && element - index != tag) {
            return Faults.violation("wrong pool: element " + index + " of " + PoolTags.describe(element / MAX_ELEMENTS)
                    + " was " + verb + " " + this);
        }
        if (element < 0 || index >= capacity) return Faults.violation(this + " never gave out the handle " + element);
        return Faults.violation("double release: element " + index + " of " + this + " is already free"
                + (guard == null ? AllocationTrace.UNKNOWN.line("it was released") : guard.history(index)));
    }

    private FloeException usedAfterClose(AllocationTrace close) {
        return Faults.violation(this + " was used after its close" + close.line("it was closed"));
    }
}
