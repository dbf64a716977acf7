package dev.floe.engine.protocol;

import dev.floe.engine.spi.Link;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** The room in which a worker assembles a frame's payload. Its content lasts until the next call of a protocol. */
final class FrameBuffer {
    private final MemorySegment words = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);
    private @Nullable MemorySegment room;
    // Which bytes of which request it holds.
    private long packedId;
    private long packedPosition;
    private long packedCount;

    MemorySegment words(long first, long second) {
        words.set(ValueLayout.JAVA_LONG, 0, first);
        words.set(ValueLayout.JAVA_LONG, Long.BYTES, second);
        return words;
    }

    MemorySegment room() {
        if (room == null) room = Arena.ofAuto().allocate(Link.PAYLOAD_LIMIT, 64);
        packedId = 0;
        return room;
    }

    /** Packs a request's next bytes, unless a frame that found the link full left them here. */
    MemorySegment pack(Operation request, int count) {
        if (room != null && packedId == request.id() && packedPosition == request.position && packedCount == count)
            return room;
        MemorySegment target = room();
        request.readInto(target, 0, count);
        packedId = request.id();
        packedPosition = request.position;
        packedCount = count;
        return target;
    }
}
