package dev.floe.engine.memory.buffer;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.memory.guard.AllocationTrace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory that a user holds. It has an arena of its own, which makes a touch after its end an exception. */
abstract sealed class Buffer permits AllocatedBuffer, AdoptedBlock {
    private final String account;
    private final Arena arena;
    private final MemorySegment segment;
    private final AllocationTrace made;
    private AllocationTrace freed = AllocationTrace.UNKNOWN;

    @SuppressWarnings("MustBeClosedChecker") // The arena ends with the buffer, in end().
    Buffer(String account, MemorySegment memory, AllocationTrace made) {
        this.account = account;
        this.made = made;
        arena = Arena.ofShared();
        segment = memory.reinterpret(arena, null);
    }

    String account() {
        return account;
    }

    MemorySegment segment() {
        return segment;
    }

    public long start() {
        return segment.address();
    }

    public long bytes() {
        return segment.byteSize();
    }

    AllocationTrace made() {
        return made;
    }

    boolean isLive() {
        return arena.scope().isAlive();
    }

    /** Ends the user's access. */
    void end(AllocationTrace by) {
        try {
            arena.close();
        } catch (IllegalStateException e) {
            throw new FloeException(this + " cannot be freed while a native call or a channel uses it", e);
        }
        freed = by;
    }

    String history() {
        String text = made.line("it was " + (this instanceof AdoptedBlock ? "adopted" : "allocated"));
        return isLive() || freed.equals(AllocationTrace.UNKNOWN) ? text : text + freed.line("it was freed");
    }

    @Override
    public String toString() {
        return "the buffer at 0x" + Long.toHexString(start()) + " (" + bytes() + " bytes)";
    }
}
