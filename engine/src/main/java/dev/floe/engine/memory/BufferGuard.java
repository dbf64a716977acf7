package dev.floe.engine.memory;

import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Raw;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Places a worker's buffers between red zones, and keeps freed ones poisoned: until the next allocation, or under the
 * paranoid guard until the quarantine is full. A method that finds damage describes it, and else gives an empty text.
 */
final class BufferGuard {
    // A fenced buffer costs three of the 65,530 mappings that a process usually may have. Later ones get red zones.
    private static final int MOST_FENCED = 8192;
    private static final AtomicInteger FENCED = new AtomicInteger();

    private final Heap heap;
    private final Guard mode;
    private final long quarantineLimit = MemoryVariables.QUARANTINE.get();
    private final Set<AllocatedBuffer> live = new HashSet<>();
    private final Queue<AllocatedBuffer> poisoned = new ArrayDeque<>();
    private long poisonedBytes;

    BufferGuard(Heap heap, Guard mode) {
        this.heap = heap;
        this.mode = mode;
    }

    AllocatedBuffer allocate(long bytes, Trace made) throws OsException {
        long tail = Raw.alignUp(bytes, Paint.ZONE_BYTES) + Paint.ZONE_BYTES;
        boolean fenced = mode == Guard.PARANOID && FENCED.get() < MOST_FENCED;
        Extent extent = fenced ? heap.map(Paint.ZONE_BYTES + tail, true) : heap.take(Paint.ZONE_BYTES + tail);
        if (fenced) FENCED.incrementAndGet();
        long start = fenced ? extent.end() - tail : extent.address() + Paint.ZONE_BYTES;
        Paint.RED_ZONE.fill(extent.address(), start - extent.address());
        Paint.RED_ZONE.fill(start + bytes, extent.end() - start - bytes);
        AllocatedBuffer buffer = new AllocatedBuffer(extent, start, bytes, made);
        live.add(buffer);
        return buffer;
    }

    String beforeAllocation() {
        return shrinkTo(mode == Guard.PARANOID ? quarantineLimit : 0);
    }

    String release(AllocatedBuffer buffer) {
        String damage = zonesAreWhole(buffer) ? "" : survey();
        live.remove(buffer);
        if (buffer.isTainted() || buffer.bytes() > quarantineLimit) {
            recycle(buffer);
            return damage;
        }
        Paint.POISON.fill(buffer.start(), buffer.bytes());
        poisoned.add(buffer);
        poisonedBytes += buffer.extent().bytes();
        return damage.isEmpty() ? shrinkTo(quarantineLimit) : damage;
    }

    String check() {
        boolean whole = live.stream().allMatch(BufferGuard::zonesAreWhole)
                && poisoned.stream().allMatch(BufferGuard::isUntouched);
        return whole ? "" : survey();
    }

    /** Checks and gives back what is still poisoned. */
    String drain() {
        return shrinkTo(0);
    }

    private String shrinkTo(long bytes) {
        while (poisonedBytes > bytes) {
            if (!isUntouched(poisoned.element())) return survey();
            AllocatedBuffer oldest = poisoned.remove();
            poisonedBytes -= oldest.extent().bytes();
            recycle(oldest);
        }
        return "";
    }

    private void recycle(AllocatedBuffer buffer) {
        if (buffer.extent().fenceBytes() > 0) FENCED.decrementAndGet();
        if (!buffer.isTainted()) heap.give(buffer.extent());
    }

    private String survey() {
        List<DamageSurvey.Piece> pieces = Stream.concat(live.stream(), poisoned.stream())
                .sorted(Comparator.comparingLong(Buffer::start))
                .map(buffer -> new DamageSurvey.Piece(
                        buffer.toString(),
                        buffer.extent().address(),
                        buffer.start(),
                        buffer.start() + buffer.bytes(),
                        buffer.extent().end(),
                        live.contains(buffer),
                        buffer.history()))
                .toList();
        return DamageSurvey.describe(pieces);
    }

    private static boolean isUntouched(AllocatedBuffer freed) {
        return zonesAreWhole(freed) && Paint.POISON.covers(freed.start(), freed.bytes());
    }

    private static boolean zonesAreWhole(AllocatedBuffer buffer) {
        Extent extent = buffer.extent();
        long end = buffer.start() + buffer.bytes();
        return Paint.RED_ZONE.covers(extent.address(), buffer.start() - extent.address())
                && Paint.RED_ZONE.covers(end, extent.end() - end);
    }
}
