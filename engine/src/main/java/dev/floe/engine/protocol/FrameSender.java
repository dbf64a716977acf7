package dev.floe.engine.protocol;

/** Turns a queued request into frames. */
public interface FrameSender {
    /** What a request needs after an attempt to send it. */
    enum Next {
        /** Room on the link; it stays at the head of the queue. */
        ROOM,
        /** Another turn: it has moved one piece of many, and others may go in between. */
        AGAIN,
        /** Only that its frames leave, and it is then done. */
        FLUSH,
        /** An answer from the peer, whose handler finishes it. */
        REPLY,
        /** Something else first: it is given to {@link #park}, and will be enqueued again. */
        PARKED
    }

    /** Emits the request's next frames, as far as the link takes them. What reading its buffer throws fails the request. */
    Next push(Operation request, Channel channel);

    /** Takes a request that has left the outbox as {@link Next#PARKED}. */
    default void park(Operation request) {}

    /** Called when the request fails or is cancelled, to tell the peer what it must know. */
    default void abandoned(Operation request, Channel channel) {}
}
