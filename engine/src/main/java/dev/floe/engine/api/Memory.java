package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;

/** A worker's memory. Every method is safe on any thread. */
public interface Memory {
    /**
     * Gives zeroed native memory, aligned to 64 bytes, that any thread may use. It lasts until {@link #free} or the
     * worker's close; touching it later throws {@link IllegalStateException}.
     */
    MemorySegment allocate(long bytes);

    /** Ends a buffer that {@link #allocate} gave. No request may still use it. */
    void free(MemorySegment buffer);
}
