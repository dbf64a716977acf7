package dev.floe.engine.memory.buffer;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.memory.NativeMemory;
import dev.floe.engine.memory.SegmentLifetimes;
import dev.floe.engine.memory.guard.AllocationTrace;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.guard.GuardVariables;
import dev.floe.engine.memory.guard.LeakReport;
import dev.floe.engine.memory.hook.MemoryEvents;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.OsException;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A worker's allocated buffers and adopted blocks. No user's code and no fault handler runs under its lock. */
public final class Buffers {
    private static final int REMEMBERED = 1024;
    private static final long LARGEST = 1L << 56;

    private final String owner;
    private final GuardMode mode;
    private final Heap heap = new Heap();
    private final @Nullable BufferGuard guard;
    private final Map<MemorySegment.Scope, Buffer> byScope = new LinkedHashMap<>();
    private final NavigableMap<Long, AdoptedBlock> adopted = new TreeMap<>();
    private final Queue<Buffer> lastFreed = new ArrayDeque<>();
    private boolean closed;

    public Buffers(String owner, GuardMode mode) {
        this.owner = owner;
        this.mode = mode;
        guard = mode == GuardMode.OFF ? null : new BufferGuard(heap, mode);
    }

    public Heap heap() {
        return heap;
    }

    public MemorySegment allocate(long bytes) {
        if (bytes < 0) throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
        if (bytes > LARGEST) throw NativeMemory.exhausted("a buffer", bytes, "no machine has that much memory");
        NativeMemory.injectFailure("a buffer", bytes);
        inspect(BufferGuard::beforeAllocation);
        Buffer buffer = place(bytes, trace());
        MemoryEvents.announce(MemoryEvent.Kind.ALLOCATE, buffer.account(), buffer.start(), bytes);
        return buffer.segment();
    }

    public MemorySegment adopt(String name, MemorySegment block, Consumer<MemorySegment> release) {
        if (!block.isNative() || !block.scope().isAlive() || block.byteSize() == 0) {
            throw new IllegalArgumentException(
                    "cannot adopt '" + name + "': it must be live native memory with a length."
                            + " Give a bare pointer its length with reinterpret.");
        }
        Buffer buffer = enter(name, block, release);
        MemoryEvents.announce(MemoryEvent.Kind.ALLOCATE, name, buffer.start(), buffer.bytes());
        return buffer.segment();
    }

    public void free(MemorySegment segment) {
        Buffer buffer = find(segment);
        if (buffer == null) {
            if (isClosed()) return;
            throw misuse(whyUnknown(segment));
        }
        if (buffer instanceof AdoptedBlock block) block.refuseReentry();
        if (segment.address() != buffer.start()) {
            throw misuse("cannot free a slice at offset " + (segment.address() - buffer.start()) + " of " + buffer);
        }
        if (!end(buffer, trace())) throw misuse(freedTwice(buffer));
        release(buffer);
    }

    /** The buffer that a segment is a part of. */
    public synchronized @Nullable Buffer find(MemorySegment segment) {
        Buffer buffer = byScope.get(segment.scope());
        if (buffer != null) return buffer;
        AdoptedBlock block = adopted.get(segment.address());
        return block != null && block.isOriginal(segment) ? block : null;
    }

    public void check() {
        inspect(BufferGuard::check);
    }

    /** Ends every buffer, whatever its release function or the guard throws. */
    public void close(LeakReport leaks) {
        try (CloseStack steps = new CloseStack()) {
            steps.push(MemoryEvents::deliver);
            steps.push(this::closeHeap);
            steps.push(() -> inspect(BufferGuard::drain));
            for (Buffer buffer : stop()) {
                if (GuardVariables.LEAKS_BUFFERS.get())
                    leaks.add(leak(buffer), buffer.made().site());
                steps.push(() -> endAtClose(buffer));
            }
            check();
        }
    }

    private synchronized Buffer place(long bytes, AllocationTrace made) {
        requireOpen();
        try {
            AllocatedBuffer buffer;
            if (guard != null) {
                buffer = guard.allocate(bytes, made);
            } else {
                Extent extent = heap.take(bytes);
                buffer = new AllocatedBuffer(extent, extent.address(), bytes, made);
            }
            MemoryAccount.named(Heap.SPARE).resize(-bytes);
            return list(buffer);
        } catch (OsException e) {
            throw NativeMemory.exhausted("a buffer", bytes, "the system said \"" + Errno.describe(e.errno()) + "\"");
        }
    }

    private synchronized Buffer enter(String name, MemorySegment block, Consumer<MemorySegment> release) {
        requireOpen();
        Buffer holder = byScope.get(block.scope());
        Map.Entry<Long, AdoptedBlock> before = adopted.lowerEntry(block.address() + block.byteSize());
        if (before != null
                && before.getValue().isLive()
                && before.getKey() + before.getValue().bytes() > block.address()) {
            holder = before.getValue();
        }
        if (holder != null) throw new FloeException("cannot adopt '" + name + "': it overlaps " + holder);
        AdoptedBlock buffer = new AdoptedBlock(name, block, release, AllocationTrace.capture(mode));
        adopted.put(buffer.start(), buffer);
        return list(buffer);
    }

    private Buffer list(Buffer buffer) {
        byScope.put(buffer.segment().scope(), buffer);
        MemoryAccount.ofBuffers(buffer.account()).add(buffer.bytes());
        return buffer;
    }

    private synchronized boolean end(Buffer buffer, AllocationTrace by) {
        if (!buffer.isLive()) return false;
        buffer.end(by);
        return true;
    }

    private void endAtClose(Buffer buffer) {
        try {
            if (!end(buffer, AllocationTrace.UNKNOWN)) return;
        } catch (FloeException inUse) {
            Log.warn(inUse.getMessage() + ", so it outlives " + owner);
            if (buffer instanceof AllocatedBuffer allocated) heap.abandon(allocated.extent());
            return;
        }
        release(buffer);
    }

    // Regions die first and listeners hear next, while the address cannot yet mean anything else.
    private void release(Buffer buffer) {
        SegmentLifetimes.end(buffer.start(), buffer.start() + buffer.bytes());
        MemoryAccount.ofBuffers(buffer.account()).remove(buffer.bytes());
        try (CloseStack steps = new CloseStack()) {
            steps.push(MemoryEvents::deliver);
            steps.push(() -> raise(recycle(buffer)));
            if (buffer instanceof AdoptedBlock block) steps.push(block::release);
            MemoryEvents.announce(MemoryEvent.Kind.RELEASE, buffer.account(), buffer.start(), buffer.bytes());
        }
    }

    private synchronized String recycle(Buffer buffer) {
        byScope.remove(buffer.segment().scope());
        adopted.remove(buffer.start(), buffer);
        lastFreed.add(buffer);
        if (lastFreed.size() > REMEMBERED) lastFreed.remove();
        if (!(buffer instanceof AllocatedBuffer allocated)) return "";
        MemoryAccount.named(Heap.SPARE).resize(buffer.bytes());
        if (heap.isClosed()) return "";
        if (guard != null) return guard.release(allocated);
        if (!allocated.isTainted()) heap.give(allocated.extent());
        return "";
    }

    private synchronized String whyUnknown(MemorySegment segment) {
        for (Buffer buffer : lastFreed) {
            boolean same = buffer.segment().scope().equals(segment.scope())
                    || (buffer instanceof AdoptedBlock block && block.isOriginal(segment));
            if (same) return freedTwice(buffer);
        }
        String what = "the segment at 0x" + Long.toHexString(segment.address()) + " (" + segment.byteSize() + " bytes)";
        if (!segment.scope().isAlive()) return "double release: " + what + " was already freed";
        return "wrong owner: " + owner + " neither allocated nor adopted " + what + ". Free it where it came from.";
    }

    private static String freedTwice(Buffer buffer) {
        return "double release: " + buffer + " was already freed" + buffer.history();
    }

    private static String leak(Buffer buffer) {
        String kind = buffer instanceof AdoptedBlock ? "adopted block '" + buffer.account() + "'" : "buffer";
        return kind + " of " + Text.bytes(buffer.bytes());
    }

    private AllocationTrace trace() {
        return mode != GuardMode.OFF || GuardVariables.LEAKS_BUFFERS.get()
                ? AllocationTrace.capture(mode)
                : AllocationTrace.UNKNOWN;
    }

    private void inspect(Function<BufferGuard, String> look) {
        if (guard == null) return;
        String damage;
        synchronized (this) {
            damage = heap.isClosed() ? "" : look.apply(guard);
        }
        raise(damage);
    }

    private synchronized List<Buffer> stop() {
        closed = true;
        return List.copyOf(byScope.values());
    }

    private synchronized void closeHeap() {
        heap.close();
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private void requireOpen() {
        if (closed) throw new IllegalStateException(owner + " is closed");
    }

    /** Under a guard a misuse is a fault, so that the fault's actions apply; otherwise it is an exception. */
    private FloeException misuse(String message) {
        if (guard != null) throw Faults.violation(message);
        return new FloeException(message);
    }

    private static void raise(String damage) {
        if (!damage.isEmpty()) throw Faults.violation(damage);
    }
}
