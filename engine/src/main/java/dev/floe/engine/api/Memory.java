package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** A worker's buffers, regions and memory events. Every method is safe on any thread. */
public interface Memory {
    /**
     * Gives zeroed native memory, aligned to 64 bytes, that any thread may use. It lasts until {@link #free} or the
     * worker's close; touching it later throws {@link IllegalStateException}.
     *
     * @throws RequestException of kind {@code NO_MEMORY} if the system refuses
     */
    MemorySegment allocate(long bytes);

    /**
     * Takes over a block of native memory that something else allocated, and gives a view of it that behaves like an
     * allocated buffer. Use only the view from now on. If this method throws, the block stays the caller's.
     *
     * @param name the account under which the block is counted. Once a process has 256, new names share one.
     * @param release runs exactly once, with {@code block}, in the thread that frees the view or closes the worker
     */
    MemorySegment adopt(String name, MemorySegment block, Consumer<MemorySegment> release);

    /** Ends a buffer from {@link #allocate} or {@link #adopt}, and revokes its regions. No request may still use it. */
    void free(MemorySegment buffer);

    /**
     * Lets the peers that are given the region's key reach a segment, which may be on the heap. The caller keeps the
     * segment, and may go on using it. The thread that drives the worker must be allowed to use it too.
     *
     * @param name how errors and tools call the region
     * @throws RequestException of kind {@code ACCESS} if the segment is closed, is not mapped or does not allow the
     *     access, and of kind {@code NO_MEMORY} if registration fails otherwise
     */
    Region register(String name, MemorySegment segment, Region.Access access);

    /** Registers a segment for reading and writing, named after the calling line. */
    Region register(MemorySegment segment);

    /**
     * Promises that {@link #reportUnmap} will be called before any part of this range is freed or unmapped. That lets
     * every worker of the process cache registrations of memory that belongs to C code. The caller keeps the memory.
     */
    void reportMap(String name, MemorySegment range);

    /** Revokes every region of the process that overlaps the range, which its owner is about to free or unmap. */
    void reportUnmap(MemorySegment range);

    /**
     * Calls the listener for each memory event of the process, until the subscription or the worker is closed. It
     * runs in the thread that caused the event, perhaps in several at once, and must not use a worker. What it throws
     * is logged. A listener that causes an event itself is stopped with an error that shows the cycle.
     */
    Subscription listen(Consumer<MemoryEvent> listener);

    /**
     * Checks the red zones of every allocated buffer, and the poison of freed ones, now. Damage is a fault. Under
     * {@code memory_guard=off} there is nothing to check.
     */
    void check();

    /** A listener's registration. */
    interface Subscription extends AutoCloseable {
        /** Stops the calls; one that another thread has begun may still end. Safe on any thread, and twice. */
        @Override
        void close();
    }
}
