package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Data that is not one block of memory, seen as a sequence of bytes: a datatype over a segment, or a list of segments.
 * Sender and receiver need agree only on that sequence. The engine calls a payload from the thread that drives the
 * worker, in pieces that may start at any byte, and owns its memory until the request is done. Whatever {@link #pack}
 * or {@link #unpack} throws fails the request. They must not use the worker, which stands still meanwhile. A
 * thread-safe worker does not hold its lock then, so they may take a lock whose holder is starting a request.
 */
public interface Payload {
    /** The segments' bytes, one segment after another. The list is copied; the segments are not. */
    static Payload of(List<MemorySegment> segments) {
        return new SegmentList(segments);
    }

    /** The length of the sequence in bytes. */
    long size();

    /** Whether {@link #unpack} must be refused. */
    boolean isReadOnly();

    /** Copies {@code length} bytes of the sequence, from {@code position} on, into {@code target}. */
    void pack(long position, MemorySegment target, long targetOffset, long length);

    /** Copies {@code length} bytes of {@code source} into the sequence, from {@code position} on. */
    void unpack(long position, MemorySegment source, long sourceOffset, long length);
}
