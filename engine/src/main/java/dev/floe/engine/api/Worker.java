package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Moves data between this process and its peers. A job has one; a service opens its own, and listens or connects.
 *
 * <p><b>Threads.</b> A worker is for one thread at a time, and works only inside calls: every call that waits drives it,
 * and so does {@link #progress}. A thread-safe worker instead has a thread of its own. Any number of threads, virtual
 * ones included, may then use it and park while they wait; its buffers must not be confined to one thread. Any other worker
 * throws {@link WrongThreadException} when it notices that two threads use it at once.
 *
 * <p><b>Strict</b> workers refuse misuse every time, also where it might have worked. One that is not thread-safe may be used
 * only by the thread that opened it. A blocking call in a handler or callback throws {@link IllegalStateException}, even if it
 * would not have to wait. Workers from {@code Floe.newWorker()} are strict unless their builder sets the variable
 * {@code worker_strict} to false. Jobs and other workers are strict only if the process sets it to true.
 */
public interface Worker extends AutoCloseable {
    /** Whether any thread may use it at any time. */
    boolean isThreadSafe();

    /** Its buffers and registered regions. */
    Memory memory();

    /**
     * Takes connections from callers who prove that they know the secret. The secret is copied; it never crosses the
     * network, but the data that follows is not encrypted.
     */
    Listener listen(InetSocketAddress address, byte[] secret, Listener.Handler handler);

    /**
     * Connects to a listener. Two processes of one user on one host then talk through shared memory.
     *
     * @throws RequestException of kind {@code REJECTED}, {@code TIMEOUT} or {@code PEER_FAILED}
     */
    Endpoint connect(InetSocketAddress address, byte[] secret, Duration timeout);

    /**
     * Like {@link #connect}, but it returns at once, and a handler may call it. The future is completed as a request's callback
     * is called. Cancelling it gives the call up.
     */
    CompletableFuture<Endpoint> connectAsync(InetSocketAddress address, byte[] secret, Duration timeout);

    /** The open endpoints: its connections, and the other ranks that it has talked to. The list is a copy. */
    List<Endpoint> endpoints();

    /**
     * The endpoint with this {@linkplain Endpoint#id() id}. A worker without a job is its own endpoint 0.
     *
     * @throws IllegalArgumentException if there is none, or it ended long ago
     */
    Endpoint endpoint(int id);

    /** Sets or, with null, removes the handler of an id. A message that finds none is dropped and logged. */
    void onMessage(int id, ActiveMessage.@Nullable Handler handler);

    /**
     * Waits for a tagged message from any endpoint, also one that has ended or has yet to connect. The tag may be
     * {@link Messenger#ANY_TAG}.
     */
    default Status receive(long tag, MemorySegment buffer) {
        return ireceive(tag, tag == Messenger.ANY_TAG ? 0 : -1, buffer).await();
    }

    /**
     * Starts to receive, from any endpoint, a message whose tag equals {@code tag} in the bits that are set in
     * {@code mask}. The buffer belongs to the engine until the request is done.
     */
    Request ireceive(long tag, long mask, MemorySegment buffer);

    /** As {@link Messenger#claim}: waits for a tagged message of any size, from any endpoint as {@link #receive} does. */
    ClaimedMessage claim(long tag);

    /** As {@link Messenger#tryClaim}, from any endpoint. */
    Optional<ClaimedMessage> tryClaim(long tag, Duration timeout);
    /** Does the work that is ready, and gives how many things happened. On a thread-safe worker it gives 0. */
    int progress();

    /** Like {@link #progress()}, but waits for at most this long for something to happen. */
    int progress(Duration timeout);

    /** Makes the current or else the next {@link #progress(Duration)} return at once. Safe on any thread. */
    void wakeUp();

    /** As {@link Endpoint#flush}, for all endpoints. */
    void flush(Duration timeout);

    /**
     * Closes its listeners and endpoints, serving peers while it drains, and frees its memory. It warns of messages
     * that were never received. It closes even if it throws. A second call does nothing.
     *
     * @throws RequestException of kind {@code TIMEOUT} if something could not be delivered in time
     */
    void close(Duration timeout);

    /** As {@link #close(Duration)} with the variable {@code worker_close_timeout}, but it warns instead of throwing. */
    @Override
    void close();
}
