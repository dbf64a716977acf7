package dev.floe.cli.demo;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Routes every free through Floe, and hands foreign blocks on to "the original free", which is Floe's again. */
final class HookRecursion {
    private final Arena library = Arena.ofShared();
    private Consumer<MemorySegment> free = _ -> library.close();

    private HookRecursion() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            new HookRecursion().run(job.memory());
        }
    }

    private void run(Memory memory) {
        free = memory::free;
        Consumer<MemorySegment> originalFree = free; // The mistake: saved after it was replaced.

        MemorySegment block = memory.adopt("foreign", library.allocate(4096), foreign -> originalFree.accept(foreign));
        free.accept(block);
    }
}
