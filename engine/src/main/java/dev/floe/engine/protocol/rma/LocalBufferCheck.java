package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.Region;
import dev.floe.engine.memory.SegmentLifetimes;
import dev.floe.engine.memory.cache.Pages;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Checks the local side of operations that all read it, or all write it. */
final class LocalBufferCheck {
    private final Region.Access access;
    // Only the kernel knows whether a bare address is good. Its last answer is kept, since asking takes a system call.
    private long provenStart;
    private long provenEnd;
    private long provenIn;

    LocalBufferCheck(Region.Access access) {
        this.access = access;
    }

    /** Gives why the segment cannot be used, or null if it can. */
    @Nullable
    String obstacle(MemorySegment local) {
        if (!local.scope().isAlive()) return "it was freed";
        if (!local.isAccessibleBy(Thread.currentThread())) return "its arena is confined to another thread";
        if (access == Region.Access.READ_WRITE && local.isReadOnly()) return "it is read-only";
        return SegmentLifetimes.isForeign(local) ? probe(local.address(), local.byteSize()) : null;
    }

    private @Nullable String probe(long address, long length) {
        long epoch = SegmentLifetimes.epoch();
        if (length == 0 || (epoch == provenIn && address >= provenStart && length <= provenEnd - address)) return null;
        String obstacle = Pages.probe(address, length, access);
        if (!obstacle.isEmpty()) return obstacle;
        provenIn = epoch;
        provenStart = address & -Pages.BYTES;
        provenEnd = (address + length + Pages.BYTES - 1) & -Pages.BYTES;
        return null;
    }
}
