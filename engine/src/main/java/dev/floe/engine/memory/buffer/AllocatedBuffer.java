package dev.floe.engine.memory.buffer;

import dev.floe.engine.memory.guard.AllocationTrace;
import java.lang.foreign.MemorySegment;

/** A buffer in the worker's heap. Under a guard, the rest of its extent is red zone. */
public final class AllocatedBuffer extends Buffer {
    static final String ACCOUNT = "buffers";

    private final Extent extent;
    private volatile boolean tainted;

    AllocatedBuffer(Extent extent, long address, long bytes, AllocationTrace made) {
        super(ACCOUNT, MemorySegment.ofAddress(address).reinterpret(bytes), made);
        this.extent = extent;
    }

    public Extent extent() {
        return extent;
    }

    /** Notes that a paused or dead peer is in the middle of an access, so that the memory must not be used again. */
    public void taint() {
        tainted = true;
    }

    boolean isTainted() {
        return tainted;
    }
}
