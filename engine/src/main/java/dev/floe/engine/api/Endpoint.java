package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A worker's connection to one peer. It follows its worker's threading rule, and {@link Messenger}'s rules for order,
 * buffers and failures.
 */
public interface Endpoint extends AutoCloseable {
    /** Its number in its worker, which statuses give as their source. For a rank of the job it is the rank. */
    int id();

    /** The name of the transport that carries data to the peer; empty if none does. It connects if need be. */
    String transport();

    /** False once either side has closed it, or the peer is known to have failed. */
    boolean isOpen();

    /** The socket address at the other end of a connection; empty for a rank, and for the worker itself. */
    Optional<InetSocketAddress> remoteAddress();

    /**
     * A future that is completed when the endpoint is no longer {@linkplain #isOpen() open}, with the cause: an exception of
     * kind {@code CLOSED}, {@code PEER_CLOSED} or {@code PEER_FAILED}. It is completed as a request's callback is called.
     * Messages that the peer sent before can still be received.
     */
    CompletableFuture<RequestException> onClose();

    /**
     * Whether it is open and can take more. That ends when its unfinished sends, active messages and stream writes reach the
     * variable {@code protocol_send_watermark}, as when the peer is slow, and it begins again when half of that is left. This
     * is only advice: a further send is queued all the same. The call neither waits nor drives the worker.
     */
    boolean isWritable();

    /**
     * A future that is completed when the endpoint is {@linkplain #isWritable() writable}: at once, or else as a request's
     * callback is called. It fails with a {@link RequestException} if the endpoint ends first. Another sender may use the
     * room up before this one does.
     */
    CompletableFuture<@Nullable Void> onWritable();
    /** Sends a tagged message, and returns when the buffer may be reused. */
    void send(long tag, MemorySegment data);

    /** Starts to send a tagged message. */
    Request isend(long tag, MemorySegment data);

    /** Starts to send a tagged message from scattered memory. */
    Request isend(long tag, Payload data);

    /** Starts a send that is done only after a receive has matched it. */
    Request issend(long tag, MemorySegment data);

    /** Waits for a tagged message from this peer. The tag may be {@link Messenger#ANY_TAG}. */
    Status receive(long tag, MemorySegment buffer);

    /** Starts to receive a tagged message from this peer. */
    Request ireceive(long tag, MemorySegment buffer);

    /** Starts to receive a tagged message from this peer into scattered memory. */
    Request ireceive(long tag, Payload buffer);

    /** As {@link Messenger#claim}: waits for a tagged message of any size from this peer. */
    ClaimedMessage claim(long tag);

    /** As {@link Messenger#tryClaim}, from this peer. */
    Optional<ClaimedMessage> tryClaim(long tag, Duration timeout);
    /**
     * Sends an active message to the peer's {@linkplain Worker#onMessage handler}, and returns when both buffers may be
     * reused. {@link MemorySegment#NULL} is an empty header or payload.
     */
    void sendMessage(int id, MemorySegment header, MemorySegment payload);

    /** Starts to send an active message. The header may be reused at once. */
    Request isendMessage(int id, MemorySegment header, MemorySegment payload);

    /** Starts to send an active message from scattered memory. The header may be reused at once. */
    Request isendMessage(int id, MemorySegment header, Payload payload);

    /** The byte stream to and from the peer. */
    ByteStream stream();

    /**
     * Opens a region of the peer with the bytes that its {@link Region#key()} gave. Bytes after the key are ignored,
     * and the array is not kept.
     *
     * @throws RequestException of kind {@code ACCESS} if the bytes are no key
     */
    RemoteRegion unpack(byte[] key);

    /** Makes every put, get and atomic operation started so far take effect before any that is started later. */
    void fence();

    /**
     * Waits until every send, write and remote memory operation started so far is done. Their requests must still be
     * ended.
     *
     * @throws RequestException of kind {@code TIMEOUT}, listing those that are not
     */
    void flush(Duration timeout);

    /**
     * Flushes, tells the peer, and fails what is still pending. It closes even if it throws. A second call does nothing.
     * Messages of the peer that have not been received are dropped some time later.
     *
     * <p>The endpoint to a rank belongs to the job, and stays open until that closes. Closing it only flushes, and ends
     * this side's direction of its stream.
     *
     * @throws RequestException of kind {@code TIMEOUT} if something could not be delivered in time
     */
    void close(Duration timeout);

    /** As {@link #close(Duration)} with the variable {@code worker_close_timeout}, but it warns instead of throwing. */
    @Override
    void close();
}
