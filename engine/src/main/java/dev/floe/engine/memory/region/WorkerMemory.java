package dev.floe.engine.memory.region;

import dev.floe.engine.api.Memory;
import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.memory.SegmentLifetimes;
import dev.floe.engine.memory.buffer.Buffers;
import dev.floe.engine.memory.buffer.Heap;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.guard.LeakReport;
import dev.floe.engine.memory.hook.MemoryEvents;
import dev.floe.engine.os.CallSite;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.text.Log;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One worker's buffers, regions and listeners. Each part is set up at its first use. */
public final class WorkerMemory implements Memory, AutoCloseable {
    private final int workerId;
    private final String owner;
    private final LeakReport leaks;
    private final GuardMode guard = GuardMode.mode();
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Buffers buffers;
    private volatile @Nullable Regions regions;
    private boolean closed;

    public WorkerMemory(int workerId) {
        this.workerId = workerId;
        owner = "worker " + workerId;
        leaks = new LeakReport(owner);
    }

    @Override
    public MemorySegment allocate(long bytes) {
        return buffers().allocate(bytes);
    }

    @Override
    public MemorySegment adopt(String name, MemorySegment block, Consumer<MemorySegment> release) {
        return buffers().adopt(Objects.requireNonNull(name), block, Objects.requireNonNull(release));
    }

    @Override
    public void free(MemorySegment buffer) {
        buffers().free(buffer);
    }

    @Override
    public Region register(String name, MemorySegment segment, Region.Access access) {
        return regions().register(Objects.requireNonNull(name), segment, Objects.requireNonNull(access));
    }

    @Override
    public Region register(MemorySegment segment) {
        String site = CallSite.capture().location();
        String line = site.substring(site.indexOf('(') + 1).replace(")", "");
        return register(line, segment, Region.Access.READ_WRITE);
    }

    @Override
    public void reportMap(String name, MemorySegment range) {
        SegmentLifetimes.reportMap(range.address(), end(range));
        MemoryEvents.announce(MemoryEvent.Kind.MAP, name, range.address(), range.byteSize());
    }

    @Override
    public void reportUnmap(MemorySegment range) {
        SegmentLifetimes.end(range.address(), end(range));
        MemoryEvents.announce(MemoryEvent.Kind.UNMAP, "", range.address(), range.byteSize());
    }

    @Override
    public synchronized Subscription listen(Consumer<MemoryEvent> listener) {
        requireOpen();
        Subscription subscription = MemoryEvents.listen(Objects.requireNonNull(listener));
        subscriptions.add(subscription);
        return () -> {
            subscription.close();
            subscriptions.remove(subscription);
        };
    }

    @Override
    public void check() {
        buffers().check();
    }

    /** Where a peer finds these bytes in the file of {@link #heap()}, or -1 if they are not in an allocated buffer. */
    public long fileOffsetOf(MemorySegment segment, long offset, long length) {
        Buffers all = buffers;
        return all == null || !segment.isNative() ? -1 : all.heap().fileOffsetOf(segment.address() + offset, length);
    }

    public Heap heap() {
        return buffers().heap();
    }

    /** The region that a peer's token stands for, found without a lock. */
    public @Nullable Registration find(long token) {
        Regions all = regions;
        return all == null ? null : all.find(token);
    }

    /** What the close will report. The closing thread adds the worker's other leaks first, so one report has all. */
    public LeakReport leaks() {
        return leaks;
    }

    /**
     * Pins a part of an allocated buffer for the network, for a region if it lies in one. Other memory gives null.
     *
     * @throws RequestException if the network refuses it
     */
    public @Nullable PinnedBuffer pin(
            Rdma rdma, MemorySegment segment, Region.Access access, @Nullable Registration region) {
        return regions().pin(rdma, segment, access, region);
    }

    /** As {@link #pin}, for bytes that frames can carry too: a refusal gives a warning and null. */
    public @Nullable PinnedBuffer tryPin(
            Rdma rdma, MemorySegment segment, Region.Access access, @Nullable Registration region) {
        try {
            return pin(rdma, segment, access, region);
        } catch (RequestException e) {
            Log.warnOnce("rma", "memory cannot be registered with the network, so frames carry it: " + e.getMessage());
            return null;
        }
    }

    /** Revokes every region, checks and ends every buffer, and then reports leaks. A second call does nothing. */
    @Override
    public void close() {
        endAll();
        leaks.report();
    }

    private void endAll() {
        try (CloseStack steps = new CloseStack()) {
            synchronized (this) {
                if (closed) return;
                closed = true;
                Buffers someBuffers = buffers;
                Regions someRegions = regions;
                for (Subscription subscription : subscriptions) steps.push(subscription);
                if (someBuffers != null) steps.push(() -> someBuffers.close(leaks));
                if (someRegions != null) steps.push(() -> someRegions.close(leaks));
            }
        }
    }

    private synchronized Buffers buffers() {
        if (buffers == null) {
            requireOpen();
            buffers = new Buffers(owner, guard);
        }
        return buffers;
    }

    private synchronized Regions regions() {
        Regions all = regions;
        if (closed && all != null) {
            throw new IllegalStateException(owner + " is closed, and so is its " + all.describeCache());
        }
        if (all == null) {
            requireOpen();
            all = new Regions(workerId, buffers());
            regions = all;
        }
        return all;
    }

    private void requireOpen() {
        if (closed) throw new IllegalStateException(owner + " is closed");
    }

    private static long end(MemorySegment range) {
        if (!range.isNative() || range.byteSize() == 0) {
            throw new IllegalArgumentException(
                    "a reported range must be native memory with a length. Give a bare pointer its length with"
                            + " reinterpret.");
        }
        return range.address() + range.byteSize();
    }
}
