package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;

/**
 * A tagged message that has been matched but not yet received, as {@code MPI_Mprobe} gives. No other receive, probe or claim
 * can get it, so its holder can look at its length and then choose a buffer, however many threads receive.
 *
 * <p>Receive it once, or close it: the sender of a large message waits until then. It follows its worker's threading rule.
 */
public interface ClaimedMessage extends AutoCloseable {
    /** Its source, tag and length. */
    Status status();

    /** The endpoint of its sender, which may have ended by now. It carries the messages of a worker or job, not of a group. */
    Endpoint replyEndpoint();
    /**
     * Starts to put the message at the start of a buffer, which belongs to the engine until the request is done. The data of
     * a large message are still with the sender, so the request fails if that has gone or has given the send up.
     *
     * @throws IllegalArgumentException if the buffer is too short; the message can then still be received
     * @throws IllegalStateException if the message has been received or closed
     */
    Request receiveInto(MemorySegment buffer);

    /**
     * Receives the message into a new array, and waits for that. The sender chose the length, so check it first unless you
     * trust the sender.
     *
     * @throws IllegalStateException if the message has been received or closed, or is too long for an array
     */
    byte[] readAllBytes();

    /** Drops the message, unless it has been received. Its send succeeds all the same. A second call does nothing. */
    @Override
    void close();
}
