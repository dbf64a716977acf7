package dev.floe.engine.memory.cache;

import dev.floe.engine.api.Region;
import dev.floe.engine.schema.RegionSchema;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;

/** One registered range of a {@link RegistrationCache}. It may be larger than the segment that was asked for. */
public final class CacheEntry<H> implements IntervalTree.Interval {
    private final long start;
    private final long end;
    private final long serial;
    private final Region.Access access;
    private final H handle;
    // A strong reference would keep an automatic arena's memory from being collected.
    private final WeakReference<MemorySegment.Scope> scope;
    private final long row;
    private int references = 1;
    private boolean removed;
    private volatile boolean reusable = true;
    private volatile long lastUse;

    CacheEntry(MemorySegment.Scope scope, long start, long end, long serial, Region.Access access, H handle, long row) {
        this.scope = new WeakReference<>(scope);
        this.start = start;
        this.end = end;
        this.serial = serial;
        this.access = access;
        this.handle = handle;
        this.row = row;
    }

    /** What the registrar gave. It is valid until this entry is released. */
    public H handle() {
        return handle;
    }

    @Override
    public long start() {
        return start;
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public long serial() {
        return serial;
    }

    /** Whether this entry stands for the very memory of the segment, and not for an earlier one at its address. */
    boolean serves(MemorySegment segment) {
        return reusable && scope.refersTo(segment.scope());
    }

    boolean servesWrites(MemorySegment segment) {
        return access == Region.Access.READ_WRITE && serves(segment);
    }

    Region.Access access() {
        return access;
    }

    boolean memoryHasEnded() {
        MemorySegment.Scope owner = scope.get();
        return owner == null || !owner.isAlive();
    }

    boolean isReusable() {
        return reusable;
    }

    /** Keeps the entry for those who hold it, but for nobody new. */
    void withdraw() {
        reusable = false;
    }

    long lastUse() {
        return lastUse;
    }

    /** Adds a reference and gives the count before, or -1 if the entry is no longer to be had. */
    synchronized int retain() {
        if (removed || !reusable) return -1;
        RegionSchema.REFERENCES.set(row, references + 1L);
        return references++;
    }

    /** Drops a reference and gives how many are left, which is -1 if there was none. */
    synchronized int drop(long time) {
        if (references == 0) return -1;
        lastUse = time;
        references--;
        if (!removed) RegionSchema.REFERENCES.set(row, references);
        return references;
    }

    synchronized boolean isIdle() {
        return references == 0;
    }

    public synchronized void rename(String name, String site) {
        if (!removed) RegionRow.rename(row, name, site);
    }

    /** Ends the entry unless it is in use or has ended, and tells whether it did. */
    synchronized boolean remove(boolean evenIfUsed) {
        if (removed || (references > 0 && !evenIfUsed)) return false;
        removed = true;
        RegionRow.free(row);
        return true;
    }
}
