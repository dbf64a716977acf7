package dev.floe.engine.protocol.wire;

import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The kinds of frame. A header holds its kind in the low byte, and a number of that kind's choosing above it.
 *
 * <p>A message goes eagerly, in one frame, or by rendezvous: an offer, an {@link #ACCEPT}, and then {@link #DATA}.
 */
public final class Frames {
    /** The sender has closed; it is the last frame. */
    public static final int BYE = 1;
    /** Word: the sender's request. Payload: the receiver's request, and the bytes that it wants (all or none). */
    public static final int ACCEPT = 2;
    /** Word: the receiver's request, whose data will not come. */
    public static final int ABORT = 3;
    /** Word: the receiver's request. Payload: its next bytes. */
    public static final int DATA = Link.BULK | 4;

    /** The three frames of a single-copy rendezvous, which stand in for {@link #DATA}. */
    public static final int PULL = 5;

    public static final int PULLED = 6;
    public static final int CONFIRM = 7;

    /** Number: the context. Word: the tag. Payload: the message. */
    public static final int TAG_EAGER = 8;
    /** Number: the context. Word: the tag. Payload: the sender's request, and the message's length. */
    public static final int TAG_OFFER = 9;
    /** Word: bytes of the budget for unexpected messages that are free again. Payload: further offers allowed. */
    public static final int TAG_CREDIT = 10;
    /** Number: the context. Word: the tag. Payload: the sender's request, whose offer no longer stands. */
    public static final int TAG_WITHDRAW = 11;

    /** Number: the handler. Word: the header's length. Payload: the header, then the data. */
    public static final int MESSAGE_EAGER = 16;
    /** Number: the handler. Word: the data's length. Payload: the sender's request, then the header. */
    public static final int MESSAGE_OFFER = 17;

    /** Payload: the stream's next bytes. */
    public static final int STREAM_DATA = 24;
    /** Word: bytes that the reader has taken. */
    public static final int STREAM_CREDIT = 25;
    /** No more bytes follow. Word: 1 if a write was cut short. */
    public static final int STREAM_END = 26;

    /** This kind and the 15 after it belong to remote memory. */
    public static final int FIRST_REMOTE_MEMORY = 32;

    private Frames() {}

    public static int header(int kind, int number) {
        return kind | number << 8;
    }

    public static int kind(int header) {
        return header & 0xff;
    }

    public static int number(int header) {
        return header >>> 8;
    }

    /** The payload's word at this index, refusing a payload that is too short. */
    public static long field(MemorySegment data, long offset, int length, int index) {
        if (length < (index + 1) * Long.BYTES) throw new ProtocolViolation("a frame that is too short");
        return data.get(ValueLayout.JAVA_LONG_UNALIGNED, offset + (long) index * Long.BYTES);
    }

    /** Like {@link #field}, for a length, which cannot be negative. */
    public static long length(MemorySegment data, long offset, int length, int index) {
        long value = field(data, offset, length, index);
        if (value < 0) throw new ProtocolViolation("a negative length");
        return value;
    }
}
