package dev.floe.engine.collective;

import dev.floe.engine.api.Request;
import dev.floe.engine.protocol.RequestChain;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A group's private channel for collectives. Peers are ranks of the group, and never this rank. Each request ends with
 * exactly one {@link #await} or {@link #abandon}, or in a chain. One thread at a time awaits on a wire.
 */
public interface CollectiveChannel {
    /** No context reaches this number. */
    int CONTEXT_LIMIT = 1 << 24;

    Request send(int peer, long tag, MemorySegment data, long offset, long length);

    /** As {@link #send}, for a request that is not awaited at once. */
    default Request startSend(int peer, long tag, MemorySegment data, long offset, long length) {
        return send(peer, tag, data, offset, length);
    }

    /** See {@link RequestChain#start}. */
    Request chain(String name, List<RequestChain.Step> steps, Runnable release);

    /** Refuses a buffer that the thread which drives the worker could not touch. */
    default void requireShared(MemorySegment buffer) {}

    /** Starts a receive of a message whose tag equals {@code tag} in the bits that are set in {@code mask}. */
    Request receive(int peer, long tag, long mask, MemorySegment buffer, long offset, long length);

    /** Receives a message with exactly this tag if that needs no waiting to speak of, and gives its length; else -1. */
    default long tryReceive(int peer, long tag, MemorySegment buffer, long offset, long length) {
        return -1;
    }

    /** As {@link Request#await}, but allocates no status: gives the length of what a receive matched. */
    long await(Request request);

    /** The whole tag of the message that the last awaited receive matched. */
    long matchedTag();

    /** Ends a request at once, whatever its state. The engine does not touch its buffer again. */
    void abandon(Request request);

    /** The lowest even context above all that the worker has used. */
    int nextContext();

    /** Marks an even context, and all below it, as used. */
    void useContext(int context);

    int jobRank(int rank);

    /** The even context of the group's own messages. Its collectives travel in the next one. */
    int context();

    int workerId();
}
