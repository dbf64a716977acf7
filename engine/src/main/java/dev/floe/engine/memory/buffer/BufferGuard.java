package dev.floe.engine.memory.buffer;

import dev.floe.engine.memory.guard.AllocationTrace;
import dev.floe.engine.memory.guard.Canary;
import dev.floe.engine.memory.guard.CorruptionScan;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.guard.GuardVariables;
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
    private static final int MAX_FENCED = 8192;
    private static final AtomicInteger FENCED = new AtomicInteger();

    private final Heap heap;
    private final GuardMode mode;
    private final long quarantineLimit = GuardVariables.QUARANTINE.get();
    private final Set<AllocatedBuffer> live = new HashSet<>();
    private final Queue<AllocatedBuffer> poisoned = new ArrayDeque<>();
    private long poisonedBytes;

    BufferGuard(Heap heap, GuardMode mode) {
        this.heap = heap;
        this.mode = mode;
    }

    AllocatedBuffer allocate(long bytes, AllocationTrace made) throws OsException {
        long tail = Raw.alignUp(bytes, Canary.ZONE_BYTES) + Canary.ZONE_BYTES;
        boolean fenced = mode == GuardMode.PARANOID && FENCED.get() < MAX_FENCED;
        Extent extent = fenced ? heap.map(Canary.ZONE_BYTES + tail, true) : heap.take(Canary.ZONE_BYTES + tail);
        if (fenced) FENCED.incrementAndGet();
        long start = fenced ? extent.end() - tail : extent.address() + Canary.ZONE_BYTES;
        Canary.RED_ZONE.fill(extent.address(), start - extent.address());
        Canary.RED_ZONE.fill(start + bytes, extent.end() - start - bytes);
        AllocatedBuffer buffer = new AllocatedBuffer(extent, start, bytes, made);
        live.add(buffer);
        return buffer;
    }

    String beforeAllocation() {
        return shrinkTo(mode == GuardMode.PARANOID ? quarantineLimit : 0);
    }

    String release(AllocatedBuffer buffer) {
        String damage = zonesAreWhole(buffer) ? "" : describeDamage();
        live.remove(buffer);
        if (buffer.isTainted() || buffer.bytes() > quarantineLimit) {
            recycle(buffer);
            return damage;
        }
        Canary.POISON.fill(buffer.start(), buffer.bytes());
        poisoned.add(buffer);
        poisonedBytes += buffer.extent().bytes();
        return damage.isEmpty() ? shrinkTo(quarantineLimit) : damage;
    }

    String check() {
        boolean whole = live.stream().allMatch(BufferGuard::zonesAreWhole)
                && poisoned.stream().allMatch(BufferGuard::isUntouched);
        return whole ? "" : describeDamage();
    }

    /** Checks and gives back what is still poisoned. */
    String drain() {
        return shrinkTo(0);
    }

    private String shrinkTo(long bytes) {
        while (poisonedBytes > bytes) {
            if (!isUntouched(poisoned.element())) return describeDamage();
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

    private String describeDamage() {
        List<CorruptionScan.Piece> pieces = Stream.concat(live.stream(), poisoned.stream())
                .sorted(Comparator.comparingLong(Buffer::start))
                .map(buffer -> new CorruptionScan.Piece(
                        buffer.toString(),
                        buffer.extent().address(),
                        buffer.start(),
                        buffer.start() + buffer.bytes(),
                        buffer.extent().end(),
                        live.contains(buffer),
                        buffer.history()))
                .toList();
        return CorruptionScan.describe(pieces);
    }

    private static boolean isUntouched(AllocatedBuffer freed) {
        return zonesAreWhole(freed) && Canary.POISON.covers(freed.start(), freed.bytes());
    }

    private static boolean zonesAreWhole(AllocatedBuffer buffer) {
        Extent extent = buffer.extent();
        long end = buffer.start() + buffer.bytes();
        return Canary.RED_ZONE.covers(extent.address(), buffer.start() - extent.address())
                && Canary.RED_ZONE.covers(end, extent.end() - end);
    }
}
