package dev.floe.cli.demo;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Shuts down twice, and then registers memory with the cache that the first shutdown destroyed. */
final class StaleCache {
    private StaleCache() {}

    public static void main(String[] arguments) {
        MemorySegment table = Arena.ofAuto().allocate(4096);
        Job job = Floe.join();
        Memory memory = job.memory();
        memory.register("table", table, Region.Access.READ_ONLY).close();

        job.close();
        job.close();
        System.out.println("Closed the job twice, which is harmless.");

        memory.register("table", table, Region.Access.READ_ONLY).close(); // The mistake: the cache is gone.
    }
}
