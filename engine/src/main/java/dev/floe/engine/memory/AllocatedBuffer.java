package dev.floe.engine.memory;

import java.lang.foreign.MemorySegment;

/** A buffer in the worker's heap. Under a guard, the rest of its extent is red zone. */
final class AllocatedBuffer extends Buffer {
    static final String ACCOUNT = "buffers";

    private final Extent extent;
    private volatile boolean tainted;

    AllocatedBuffer(Extent extent, long address, long bytes, Trace made) {
        super(ACCOUNT, MemorySegment.ofAddress(address).reinterpret(bytes), made);
        this.extent = extent;
    }

    Extent extent() {
        return extent;
    }

    /** Notes that a paused or dead peer is in the middle of an access, so that the memory must not be used again. */
    void taint() {
        tainted = true;
    }

    boolean isTainted() {
        return tainted;
    }
}
