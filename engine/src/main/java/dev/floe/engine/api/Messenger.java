package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;

/**
 * Tagged messages between the ranks of a group.
 *
 * <p><b>Order.</b> As in MPI, messages from one sender that match the same receive arrive in the order sent, and a
 * message goes to the earliest posted receive that matches it.
 *
 * <p><b>Buffers.</b> Any segment works, native or on the heap, and all of it is sent. A blocking call returns the
 * buffer to the caller; after a non-blocking one it belongs to the engine until the request is done.
 *
 * <p><b>Threads.</b> One thread at a time, unless the worker is {@linkplain Worker thread-safe}. Messages move only
 * while some call drives the worker, but a send that is done reaches its peer with no further call.
 *
 * <p><b>Failures</b> are {@link RequestException}s. A wrong argument is an {@link IllegalArgumentException}.
 */
public interface Messenger {
    /** Matches every rank of the group, and never a peer that came through a listener or by {@code connect}. */
    int ANY_SOURCE = -1;

    /** Matches every tag. Every other 64-bit value is a tag. */
    long ANY_TAG = -1;

    /** This process's number in the group, from 0. */
    int rank();

    /** How many ranks the group has. */
    int size();

    /** Sends, and returns when the buffer may be reused. A large message waits for its receive. */
    void send(int peer, long tag, MemorySegment data);

    /** As {@link #send(int, long, MemorySegment)}, from scattered memory. */
    default void send(int peer, long tag, Payload data) {
        isend(peer, tag, data).await();
    }

    /** Starts a send. */
    Request isend(int peer, long tag, MemorySegment data);

    /** Starts a send from scattered memory. */
    Request isend(int peer, long tag, Payload data);

    /** Sends synchronously: returns only after a receive has matched the message. */
    default void ssend(int peer, long tag, MemorySegment data) {
        issend(peer, tag, data).await();
    }

    /** Starts a synchronous send. */
    Request issend(int peer, long tag, MemorySegment data);

    /** Starts a synchronous send from scattered memory. */
    Request issend(int peer, long tag, Payload data);

    /** Waits for a message and puts it at the start of the buffer. One that is larger fails, and writes nothing. */
    Status receive(int source, long tag, MemorySegment buffer);

    /** As {@link #receive(int, long, MemorySegment)}, into scattered memory. */
    default Status receive(int source, long tag, Payload buffer) {
        return ireceive(source, tag, buffer).await();
    }

    /** Starts a receive. */
    Request ireceive(int source, long tag, MemorySegment buffer);

    /** Starts a receive into scattered memory. */
    Request ireceive(int source, long tag, Payload buffer);

    /** Starts a receive of any message whose tag equals {@code tag} in the bits that are set in {@code mask}. */
    Request ireceive(int source, long tag, long mask, MemorySegment buffer);

    /**
     * Sends and receives at once, so that ranks which do so in a cycle do not wait for each other. If the receive fails, the
     * send is given up.
     *
     * @throws IllegalArgumentException if the two buffers overlap
     */
    default Status sendReceive(
            int peer, long sendTag, MemorySegment data, int source, long receiveTag, MemorySegment buffer) {
        if (data.byteSize() > 0
                && buffer.byteSize() > 0
                && data.asOverlappingSlice(buffer).isPresent())
            throw new IllegalArgumentException(
                    "The data to send and the buffer to receive into overlap. Pass separate ones.");
        Request send = isend(peer, sendTag, data);
        Status status;
        try {
            status = receive(source, receiveTag, buffer);
        } catch (RuntimeException e) {
            try {
                send.orTimeout(Duration.ZERO).await();
            } catch (RequestException ofSend) {
                e.addSuppressed(ofSend);
            }
            throw e;
        }
        send.await();
        return status;
    }

    /** Sends elements of an array of any primitive type but {@code boolean}. */
    default void send(int peer, long tag, Object array, int offset, int length) {
        send(peer, tag, ArraySegments.of(array, offset, length));
    }

    /** Starts to send elements of an array of any primitive type but {@code boolean}. */
    default Request isend(int peer, long tag, Object array, int offset, int length) {
        return isend(peer, tag, ArraySegments.of(array, offset, length));
    }

    /** Receives at most {@code length} elements into an array. The status counts bytes. */
    default Status receive(int source, long tag, Object array, int offset, int length) {
        return receive(source, tag, ArraySegments.of(array, offset, length));
    }

    /** Starts to receive at most {@code length} elements into an array. The status counts bytes. */
    default Request ireceive(int source, long tag, Object array, int offset, int length) {
        return ireceive(source, tag, ArraySegments.of(array, offset, length));
    }

    /** Waits for a message, and describes it without receiving it. */
    Status probe(int source, long tag);

    /** Drives the worker once, and describes the message that a receive would now match. */
    Optional<Status> tryProbe(int source, long tag);

    /**
     * Waits for a message of any size, and keeps it for the caller, who then chooses its buffer. A claim is matched as a
     * receive is. After a {@link #probe}, by contrast, another thread may receive the message first.
     */
    ClaimedMessage claim(int source, long tag);

    /**
     * Like {@link #claim}, but gives nothing if no message comes in this time. With a time of zero it drives the worker
     * once, and a handler may call it.
     */
    Optional<ClaimedMessage> tryClaim(int source, long tag, Duration timeout);
}
