package dev.floe.probes.simulation;

import dev.floe.engine.os.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Zeroed native memory for one run. Runs take turns with one block, since an arena costs more than their job. */
final class Slab {
    private static final MemorySegment BLOCK = Arena.ofAuto().allocate(16 << 20, 4096);

    private long used;

    MemorySegment take(long bytes, long alignment) {
        long start = Raw.alignUp(used, alignment);
        if (start + bytes > BLOCK.byteSize()) throw new IllegalStateException("the slab is too small");
        used = start + bytes;
        return BLOCK.asSlice(start, bytes).fill((byte) 0);
    }

    /** Whether half is left, which is kept for rings. */
    boolean hasPlenty(long bytes) {
        return used + bytes < BLOCK.byteSize() / 2;
    }
}
