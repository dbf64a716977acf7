package dev.floe.engine.spi;

import java.lang.foreign.MemorySegment;
import java.util.Set;

/**
 * The way from a worker to one peer. A frame is a header, a word and a payload, which mean nothing to the link but for
 * the bit {@link #BULK}. The worker calls it from one thread at a time, and no method may block.
 */
public interface Link {
    /**
     * A header bit: the payload is part of a longer run of bytes. It may be as long as {@link #maxBulkPayload()}, and
     * may be delivered in several pieces, each with the same header and word.
     */
    int BULK = 0x80;

    /** The most that {@link #maxPayload()} may be. */
    int PAYLOAD_LIMIT = 65_536;

    /** What became of a frame. */
    enum Outcome {
        /** It will arrive with no further call on this side. */
        SENT,
        /** The link has a copy, which leaves with {@link #flush()}. */
        HELD,
        /** There is no room, and nothing was taken. */
        FULL
    }

    /** What a link may offer besides frames. The protocols choose by these, and never by a transport's name. */
    enum Capability {
        /**
         * The peer is a process of this user on this host, and the transport has verified that. The engine then maps the
         * peer's allocated buffers: a large message is copied once, and remote memory needs no frames.
         */
        SHARED_MEMORY,
        /** A {@code HELD} frame is already with the network, so that {@link #flush()} only looks for completions. */
        POSTS_AT_ONCE
    }

    /** What this link offers. It is asked once, when the link is made. */
    default Set<Capability> capabilities() {
        return Set.of();
    }

    /** The longest payload of a frame: from 1024 to {@link #PAYLOAD_LIMIT} bytes. */
    int maxPayload();

    /** The longest payload of a {@link #BULK} frame. */
    default int maxBulkPayload() {
        return maxPayload();
    }

    /**
     * Sends one frame, or none. The link does not keep {@code data}, which may be on the heap or span far more than the
     * payload. If reading it throws, the link stays as it was. After a failure the link answers {@code FULL}.
     *
     * @param more whether further frames may follow soon, so that holding this one back could save work
     */
    Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more);

    /** Tries to send the frames that are held, and tells whether none is left. */
    default boolean flush() {
        return true;
    }

    /** Whether closing the link now, and ending the process, would lose no frame that was sent. */
    default boolean isDrained() {
        return true;
    }
}
