package dev.floe.engine.memory.buffer;

import dev.floe.engine.memory.guard.AllocationTrace;
import dev.floe.engine.memory.hook.Hook;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Foreign memory, with the function that gives it back to where it came from. */
final class AdoptedBlock extends Buffer {
    private final MemorySegment original;
    private final Hook<MemorySegment> release;

    AdoptedBlock(String name, MemorySegment original, Consumer<MemorySegment> release, AllocationTrace made) {
        super(name, original, made);
        this.original = original;
        this.release = new Hook<>("the release function of " + this, release);
    }

    boolean isOriginal(MemorySegment segment) {
        return segment.address() == start() && segment.scope().equals(original.scope());
    }

    void release() {
        release.call(original);
    }

    void refuseReentry() {
        release.refuseReentry();
    }

    @Override
    public String toString() {
        return "the adopted block '" + account() + "' at 0x" + Long.toHexString(start()) + " (" + bytes() + " bytes)";
    }
}
