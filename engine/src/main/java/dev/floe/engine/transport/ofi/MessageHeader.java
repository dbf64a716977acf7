package dev.floe.engine.transport.ofi;

/** The offsets of what comes before a frame's payload in a message. */
final class MessageHeader {
    /** The receiver's random number, which only the job's ranks know. */
    static final int COOKIE = 0;

    static final int SENDER = 8;
    /** Counts the frames of a link, since a fabric may deliver and complete them in any order. */
    static final int SEQUENCE = 16;

    static final int HEADER = 20;
    static final int WORD = 24;
    static final int BYTES = 32;

    /** The sender of a message that is no frame, and only asks the fabric for a receipt. */
    static final long NOBODY = -1;

    private MessageHeader() {}
}
