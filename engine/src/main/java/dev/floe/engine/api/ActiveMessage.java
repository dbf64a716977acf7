package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;

/**
 * An active message, as its handler sees it. The object and its segments are valid only in the handler's thread and
 * until the handler returns. A send that the handler starts, on any worker, may still be given them, also inside a
 * {@link Payload}, and keeps their bytes.
 */
public interface ActiveMessage {
    /** The highest id of a handler. The lowest is 0. */
    int MAX_ID = 65_535;

    /** The longest header, in bytes. */
    int MAX_HEADER = 1000;

    /** The id that it was sent to. */
    int id();

    /** The way back to the sender. Unlike the message, it may be kept. */
    Endpoint replyEndpoint();

    /** The header, read-only; it is empty if none was sent. */
    MemorySegment header();

    /** The payload's size in bytes. */
    long length();

    /** Whether the payload came along. A large one is still with the sender, until {@link #receiveInto} asks for it. */
    boolean hasPayload();

    /**
     * The payload, read-only.
     *
     * @throws IllegalStateException unless {@link #hasPayload()}
     */
    MemorySegment payload();

    /**
     * Puts the payload, small or large, at the start of a buffer, which belongs to the engine until the request is done.
     * A handler cannot wait, so end the request with {@link Request#whenDone}, or await it later. A large payload that
     * the handler does not ask for is never sent.
     *
     * @throws IllegalArgumentException if the buffer is shorter than {@link #length()}
     */
    Request receiveInto(MemorySegment buffer);

    /** Handles the messages of one id, in the thread that drives the worker, in the order in which each peer sent them. */
    @FunctionalInterface
    interface Handler {
        /** It may start requests but must not wait for any. What it throws is logged, and does not harm the worker. */
        void handle(ActiveMessage message);
    }
}
