package dev.floe.engine.memory.region;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.memory.SegmentLifetimes;
import dev.floe.engine.memory.buffer.AllocatedBuffer;
import dev.floe.engine.memory.buffer.Buffers;
import dev.floe.engine.memory.buffer.Extent;
import dev.floe.engine.memory.cache.CacheEntry;
import dev.floe.engine.memory.cache.IntervalTree;
import dev.floe.engine.memory.cache.Pages;
import dev.floe.engine.memory.cache.RegionRow;
import dev.floe.engine.memory.cache.RegistrationCache;
import dev.floe.engine.memory.guard.LeakReport;
import dev.floe.engine.memory.hook.MemoryEvents;
import dev.floe.engine.os.CallSite;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.text.Log;
import dev.floe.engine.variable.Handle;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A worker's registered regions. A token holds its region's slot in the low bits, and random ones above. */
final class Regions {
    private static final int SLOT_MASK = (1 << 22) - 1;
    private static final int REFCOUNT_BLOCK_BYTES = 65_536;

    private final Buffers buffers;
    private final RegistrationCache<Long> cache;
    private final IntervalTree<Registration> byAddress = new IntervalTree<>();
    private final Handle watch;
    private final SplittableRandom random = new SplittableRandom(Platform.randomLong());
    private final BitSet usedSlots = new BitSet();
    // A peer with an old key still counts itself in and out, so a refcount's memory never serves as anything else.
    private final Deque<Extent> freeRefcounts = new ArrayDeque<>();
    private volatile @Nullable Registration[] slots = new Registration[16];
    private final Set<PinnedBuffer> pinnedBuffers = ConcurrentHashMap.newKeySet();
    private boolean closed;

    Regions(int worker, Buffers buffers) {
        this.buffers = buffers;
        cache = new RegistrationCache<>("worker " + worker, new Pages());
        watch = SegmentLifetimes.watch(this::revoke);
    }

    Region register(String name, MemorySegment segment, Region.Access access) {
        String site = CallSite.capture().location();
        CloseStack resources = new CloseStack();
        try {
            if (access == Region.Access.READ_WRITE && segment.isReadOnly()) {
                throw new RequestException(RequestException.Kind.ACCESS, -1, "the segment is read-only");
            }
            acquire(name, site, segment, access, resources);
            Region region = add(name, segment, access, site, resources);
            MemoryEvents.deliver();
            return region;
        } catch (RequestException e) {
            resources.close();
            throw new RequestException(
                    e.kind(),
                    -1,
                    "cannot register region '" + name + "', " + segment.byteSize() + " bytes at 0x"
                            + Long.toHexString(segment.address()) + ": " + e.getMessage());
        }
    }

    @Nullable
    Registration find(long token) {
        @Nullable Registration[] all = slots;
        int slot = (int) token & SLOT_MASK;
        Registration region = slot < all.length ? all[slot] : null;
        return region != null && region.serial() == token ? region : null;
    }

    @Nullable
    PinnedBuffer pin(Rdma rdma, MemorySegment segment, Region.Access access, @Nullable Registration region) {
        AllocatedBuffer buffer = bufferAround(segment);
        return buffer == null ? null : new PinnedBuffer(pinnedBuffers, buffer, region, () -> rdma.pin(segment, access));
    }

    private @Nullable AllocatedBuffer bufferAround(MemorySegment segment) {
        if (!(buffers.find(segment) instanceof AllocatedBuffer buffer) || segment.byteSize() == 0) return null;
        long start = segment.address();
        return start >= buffer.start() && start + segment.byteSize() <= buffer.start() + buffer.bytes() ? buffer : null;
    }

    void recall(Predicate<PinnedBuffer> which) {
        for (PinnedBuffer pinned : pinnedBuffers) {
            if (which.test(pinned)) pinned.recall();
        }
    }

    synchronized void remove(Registration region) {
        int slot = (int) region.serial() & SLOT_MASK;
        slots[slot] = null;
        usedSlots.clear(slot);
        if (region.segment().isNative()) byAddress.remove(region);
    }

    void close(LeakReport leaks) {
        synchronized (this) {
            closed = true;
        }
        for (Registration region : slots) {
            if (region == null) continue;
            if (!region.isRevoked()) leaks.add("open " + region, region.site());
            region.close();
        }
        watch.close();
        cache.close();
    }

    /** Names the cache, and says where it was made and closed. */
    String describeCache() {
        return cache + cache.history();
    }

    private void acquire(String name, String site, MemorySegment segment, Region.Access access, CloseStack resources) {
        if (segment.isNative() && segment.byteSize() > 0) {
            CacheEntry<Long> entry = cache.acquire(name, segment, access);
            resources.push(() -> cache.release(entry));
            entry.rename(name, site);
        } else {
            long row = RegionRow.add("", name, 0, segment.byteSize(), access);
            resources.push(() -> RegionRow.free(row));
        }
    }

    private synchronized Region add(
            String name, MemorySegment segment, Region.Access access, String site, CloseStack resources) {
        if (closed) throw new RequestException(RequestException.Kind.CLOSED, -1, "the worker is closed");
        // A free that this does not see has yet to take the lock, and will find the region.
        if (!segment.scope().isAlive()) {
            throw new RequestException(RequestException.Kind.ACCESS, -1, "its memory was freed");
        }
        int slot = usedSlots.nextClearBit(0);
        if (slot > SLOT_MASK) {
            throw new RequestException(RequestException.Kind.NO_MEMORY, -1, slot + " regions are open already");
        }
        long token = (random.nextLong() & ~SLOT_MASK) | Long.MIN_VALUE | slot;
        long refcountOffset = openRefcount(token, segment, access, resources);
        RegionKey key = new RegionKey(
                name,
                token,
                segment.byteSize(),
                access,
                (int) (segment.address() % Long.BYTES),
                ProcessIdentity.self().pid(),
                refcountOffset == Extent.PRIVATE ? -1 : buffers.heap().descriptor(),
                refcountOffset);
        Registration region = new Registration(this, segment, key, site, resources);
        @Nullable Registration[] all = slot < slots.length ? slots : Arrays.copyOf(slots, 2 * slot);
        all[slot] = region;
        slots = all;
        usedSlots.set(slot);
        if (segment.isNative()) byAddress.add(region);
        return region;
    }

    /** Gives the refcount's offset in the heap's file, or {@link Extent#PRIVATE} if peers cannot map the segment. */
    private long openRefcount(long token, MemorySegment segment, Region.Access access, CloseStack resources) {
        AllocatedBuffer buffer = bufferAround(segment);
        if (buffer == null) return Extent.PRIVATE;
        long fileOffset = buffer.extent().fileOffsetOf(segment.address());
        Extent refcount = fileOffset != Extent.PRIVATE ? takeRefcount() : null;
        if (refcount == null) return Extent.PRIVATE;
        RegionRefcount.open(
                refcount.address(), token, fileOffset, segment.byteSize(), access == Region.Access.READ_WRITE);
        resources.push(() -> shut(refcount, buffer));
        return refcount.fileOffset();
    }

    private @Nullable Extent takeRefcount() {
        if (freeRefcounts.isEmpty()) {
            try {
                Extent block = buffers.heap().map(REFCOUNT_BLOCK_BYTES, false);
                for (long at = 0; at < block.bytes(); at += RegionRefcount.BYTES)
                    freeRefcounts.add(block.slice(at, RegionRefcount.BYTES));
            } catch (OsException _) {
                return null;
            }
        }
        return freeRefcounts.remove();
    }

    private void shut(Extent refcount, AllocatedBuffer buffer) {
        if (RegionRefcount.shut(refcount.address())) {
            synchronized (this) {
                freeRefcounts.add(refcount);
            }
        } else {
            buffer.taint();
            Log.warn("a peer stopped or died in the middle of an access to " + buffer + ", which it may still finish."
                    + " That memory will not be used again.");
        }
    }

    private void revoke(long start, long end) {
        for (Registration region : overlapping(start, end)) region.close();
        recall(pinned -> pinned.buffer.start() < end && start < pinned.buffer.start() + pinned.buffer.bytes());
    }

    private synchronized Iterable<Registration> overlapping(long start, long end) {
        return byAddress.overlapping(start, end);
    }
}
