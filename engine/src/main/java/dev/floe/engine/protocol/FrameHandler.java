package dev.floe.engine.protocol;

import java.lang.foreign.MemorySegment;

/** Acts on one kind of frame. The payload is valid only during the call. */
@FunctionalInterface
public interface FrameHandler {
    /** Gives false when further frames are better left for the next poll. */
    boolean handle(Channel from, int header, long word, MemorySegment data, long offset, int length);
}
