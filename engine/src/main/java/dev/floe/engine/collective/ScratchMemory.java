package dev.floe.engine.collective;

import dev.floe.engine.memory.NativeMemory;
import dev.floe.engine.os.Raw;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A group's working memory. It only grows, so a repeated collective allocates nothing. */
final class ScratchMemory {
    private static final long GRAIN = 4096;

    private @Nullable NativeMemory block;
    private MemorySegment memory = MemorySegment.NULL;

    /** Gives at least this many bytes. What an earlier call gave may no longer be used. */
    MemorySegment atLeast(long bytes) {
        if (bytes > memory.byteSize()) grow(bytes);
        return memory;
    }

    private void grow(long bytes) {
        release();
        block = NativeMemory.allocate("collective scratch", Raw.alignUp(bytes, GRAIN), 64);
        memory = Raw.ALL.asSlice(block.address(), block.bytes());
    }

    void release() {
        memory = MemorySegment.NULL;
        if (block != null) block.close();
        block = null;
    }
}
