package dev.floe.engine.memory.cache;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.BufferEvents;
import dev.floe.engine.event.Events;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.fault.Injection;
import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.memory.ResourceRows;
import dev.floe.engine.memory.SegmentLifetimes;
import dev.floe.engine.memory.guard.AllocationTrace;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.state.Table;
import dev.floe.engine.variable.Handle;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps registrations of native memory for their next use. An entry belongs to its memory's lifetime, so one that
 * outlives its arena never matches what comes to the same address. Safe on any thread; a hit allocates nothing and
 * locks only its entry.
 */
public final class RegistrationCache<H> implements AutoCloseable {
    private static final ResourceRows ROWS =
            new ResourceRows(CacheSchema.TABLE, 256, CacheSchema.NAME, CacheSchema.OPEN);

    private final String name;
    private final Registrar<H> registrar;
    private final long row;
    private final IntervalTree<CacheEntry<H>> entries = new IntervalTree<>();
    private final AtomicInteger idle = new AtomicInteger();
    private final AtomicLong clock = new AtomicLong();
    private final List<Handle> watches;
    private final AllocationTrace made = AllocationTrace.capture(GuardMode.mode());
    private volatile @Nullable AllocationTrace closed;
    private volatile boolean overLimit;

    public RegistrationCache(String name, Registrar<H> registrar) {
        this.name = name;
        this.registrar = registrar;
        row = ROWS.begin(name);
        Table.publish(row);
        trim();
        watches = List.of(
                MemoryVariables.CACHE_MAX_REGIONS.onChange(this::trim),
                MemoryVariables.CACHE_MAX_BYTES.onChange(this::trim),
                SegmentLifetimes.watch(this::invalidate));
    }

    /**
     * Gives an entry that covers a live native segment of at least one byte. Release it once.
     *
     * @param label what tools call the entry, if it is new
     */
    public CacheEntry<H> acquire(String label, MemorySegment segment, Region.Access access) {
        requireOpen();
        if (!segment.isNative() || segment.byteSize() == 0)
            throw new IllegalArgumentException("cannot cache " + segment);
        if (!segment.scope().isAlive()) {
            throw new RequestException(RequestException.Kind.ACCESS, -1, "its memory was freed");
        }
        CacheEntry<H> entry = find(segment, access);
        return entry != null ? entry : add(label, segment, access);
    }

    /** Gives an entry back. After the cache's close there is nothing left to do. */
    public void release(CacheEntry<H> entry) {
        int left = entry.drop(clock.incrementAndGet());
        if (left < 0) throw Faults.violation("double release: an entry of " + this + " has no reference left");
        if (left > 0) return;
        idle.incrementAndGet();
        if (overLimit || !entry.isReusable() || entry.memoryHasEnded()) settle(entry);
    }

    /** Deregisters everything, in use or not. A second call does nothing. */
    @Override
    public void close() {
        watches.forEach(Handle::close);
        synchronized (this) {
            if (closed != null) return;
            closed = AllocationTrace.capture(GuardMode.mode());
            for (CacheEntry<H> entry : all()) {
                if (entry.remove(true)) deregister(entry);
            }
            ROWS.close(row, name);
        }
    }

    @Override
    public String toString() {
        return "registration cache '" + name + "'";
    }

    /** Lines that say where it was made and closed. */
    public String history() {
        AllocationTrace close = closed;
        return made.line("it was made") + (close == null ? "" : close.line("it was closed"));
    }

    private @Nullable CacheEntry<H> find(MemorySegment segment, Region.Access access) {
        long start = segment.address();
        long end = start + segment.byteSize();
        CacheEntry<H> entry = access == Region.Access.READ_WRITE
                ? entries.findCovering(start, end, CacheEntry::servesWrites, segment)
                : entries.findCovering(start, end, CacheEntry::serves, segment);
        int before = entry == null ? -1 : entry.retain();
        if (before < 0) return null;
        if (before == 0) idle.decrementAndGet();
        CacheSchema.HITS.addAtomically(row, 1);
        return entry;
    }

    private synchronized CacheEntry<H> add(String label, MemorySegment segment, Region.Access access) {
        requireOpen();
        CacheEntry<H> raced = find(segment, access);
        if (raced != null) return raced;
        CacheSchema.MISSES.add(row, 1);
        if (Events.on) BufferEvents.cacheMiss(name, segment.byteSize());
        boolean cacheable = SegmentLifetimes.endIsVisible(segment);
        long start = segment.address();
        long end = start + segment.byteSize();
        List<CacheEntry<H>> merged = new ArrayList<>();
        for (CacheEntry<H> other : entries.overlapping(start, end)) {
            if (other.memoryHasEnded()) {
                invalidate(other);
            } else if (cacheable && other.serves(segment) && other.access() == access) {
                merged.add(other);
                start = Math.min(start, other.start());
                end = Math.max(end, other.end());
            }
        }
        CacheEntry<H> entry = register(label, segment.scope(), start, end, access);
        if (!cacheable) entry.withdraw();
        for (CacheEntry<H> other : merged) withdraw(other);
        entries.add(entry);
        trim();
        return entry;
    }

    private CacheEntry<H> register(
            String label, MemorySegment.Scope scope, long start, long end, Region.Access access) {
        if (Injection.ENABLED && Injection.Point.REGISTRATION.fires()) {
            throw new RequestException(RequestException.Kind.NO_MEMORY, -1, "an injected fault refused it");
        }
        H handle = registrar.register(start, end - start, access);
        CacheSchema.REGIONS.add(row, 1);
        CacheSchema.BYTES.add(row, end - start);
        CacheSchema.PEAK_BYTES.set(row, Math.max(CacheSchema.PEAK_BYTES.get(row), CacheSchema.BYTES.get(row)));
        long regionRow = RegionRow.add(name, label, start, end - start, access);
        return new CacheEntry<>(scope, start, end, clock.incrementAndGet(), access, handle, regionRow);
    }

    private synchronized void settle(CacheEntry<H> entry) {
        if (closed != null) return;
        if (entry.memoryHasEnded()) invalidate(entry);
        if (!entry.isReusable()) removeIfIdle(entry);
        // Over a limit every other idle entry has been evicted already, so this takes no walk.
        if (exceedsLimits()) evict(entry);
        overLimit = exceedsLimits();
    }

    private void evict(CacheEntry<H> entry) {
        if (!removeIfIdle(entry)) return;
        CacheSchema.EVICTIONS.add(row, 1);
        if (Events.on) BufferEvents.cacheEviction(name, entry.end() - entry.start());
    }

    // Entries in use may exceed the limits. None is idle then, so that case costs no walk.
    private synchronized void trim() {
        if (closed != null) return;
        CacheSchema.MAX_REGIONS.set(row, MemoryVariables.CACHE_MAX_REGIONS.get());
        CacheSchema.MAX_BYTES.set(row, MemoryVariables.CACHE_MAX_BYTES.get());
        overLimit = exceedsLimits();
        if (idle.get() == 0) return;
        // By time of last use, which is unique. It is read once, because a hit takes no lock of the cache.
        TreeMap<Long, CacheEntry<H>> unused = new TreeMap<>();
        for (CacheEntry<H> entry : all()) {
            if (entry.memoryHasEnded()) invalidate(entry);
            else if (overLimit && entry.isIdle()) unused.put(entry.lastUse(), entry);
        }
        while (exceedsLimits() && !unused.isEmpty())
            evict(unused.pollFirstEntry().getValue());
        overLimit = exceedsLimits();
    }

    private boolean exceedsLimits() {
        return CacheSchema.REGIONS.get(row) > CacheSchema.MAX_REGIONS.get(row)
                || CacheSchema.BYTES.get(row) > CacheSchema.MAX_BYTES.get(row);
    }

    private synchronized void invalidate(long start, long end) {
        for (CacheEntry<H> entry : entries.overlapping(start, end)) invalidate(entry);
    }

    private void invalidate(CacheEntry<H> entry) {
        if (entry.isReusable()) {
            CacheSchema.INVALIDATIONS.add(row, 1);
            if (Events.on) BufferEvents.cacheInvalidation(name, entry.end() - entry.start());
        }
        withdraw(entry);
    }

    private void withdraw(CacheEntry<H> entry) {
        entry.withdraw();
        removeIfIdle(entry);
    }

    private boolean removeIfIdle(CacheEntry<H> entry) {
        if (!entry.remove(false)) return false;
        idle.decrementAndGet();
        deregister(entry);
        return true;
    }

    private void deregister(CacheEntry<H> entry) {
        entries.remove(entry);
        CacheSchema.REGIONS.add(row, -1);
        CacheSchema.BYTES.add(row, entry.start() - entry.end());
        registrar.deregister(entry.handle());
    }

    private List<CacheEntry<H>> all() {
        return entries.overlapping(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private void requireOpen() {
        if (closed != null) throw Faults.violation(this + " was used after its close" + history());
    }
}
