package dev.floe.cli.demo;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.memory.pool.Pool;
import java.lang.foreign.MemorySegment;

/** Clears one receive descriptor too far. Pools are the engine's own, so this plays the part of a transport. */
final class PoolOverrun {
    private static final int DESCRIPTOR_BYTES = 128;
    private static final int PACKET_BYTES = 208;

    private PoolOverrun() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join();
                Pool pool = new Pool("receive-descriptors", DESCRIPTOR_BYTES, 64, 8, 8)) {
            int scratch = pool.acquire();
            int first = pool.acquire();
            MemorySegment owner = job.allocate(64);
            pointerTo(pool, first).set(ADDRESS, 0, owner);

            pointerTo(pool, scratch).asSlice(0, PACKET_BYTES).fill((byte) 0); // The mistake: not DESCRIPTOR_BYTES.

            // The clean-up comes to the victim first, and its owner pointer is null by now.
            pool.release(first);
            pool.release(scratch);
        }
    }

    /** Like a pointer in C, it has no bounds. */
    private static MemorySegment pointerTo(Pool pool, int element) {
        return MemorySegment.ofAddress(pool.address(element)).reinterpret(Long.MAX_VALUE);
    }
}
