package dev.floe.engine.protocol;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.Events;
import dev.floe.engine.event.LifecycleEvents;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.hook.EventDeferringLock;
import dev.floe.engine.text.Log;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Poller;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.transport.Transports;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one worker's protocols share: its requests, peers, transports and poll loop. A public entry point brackets its
 * work with {@link #enter} and {@link #exit}, and waits only outside them.
 */
public final class Core implements TransportContext {
    private static final AtomicInteger NEXT_ID = new AtomicInteger();
    private static final Thread STRANGER = new Thread("floe-confinement-check");

    public final Operations operations;
    public final StatusCache statuses;
    public final Channels channels;
    public final Progress progress;
    public final Waiter waiter;
    public final Rendezvous rendezvous;
    public final RecentOperations history = new RecentOperations();
    final WildcardReceives wildcards;
    final FrameHandler[] handlers = new FrameHandler[256];
    final MemorySegment words = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);

    private final int id = NEXT_ID.getAndIncrement();
    private final boolean singleHost;
    private final @Nullable ReentrantLock lock;
    private final @Nullable ProgressThread progressThread;
    private final Poller poller;
    private final List<Consumer<Channel>> endListeners = new ArrayList<>();
    private final List<Consumer<Channel>> forgetListeners = new ArrayList<>();
    private @Nullable Transports transports;
    private @Nullable MemorySegment scratch;
    private long packedId;
    private long packedPosition;
    private long packedCount;
    private int attachments;
    private boolean closed;
    private String refusal = "This job or worker has been closed.";

    public Core(int rank, int size, boolean singleHost, boolean threadSafe) {
        this.singleHost = singleHost;
        try {
            poller = new Poller();
        } catch (OsException e) {
            throw new FloeException("cannot open a worker: " + e.getMessage(), e);
        }
        lock = threadSafe ? new EventDeferringLock() : null;
        statuses = new StatusCache(threadSafe);
        operations = new Operations(this);
        channels = new Channels(this, rank, size);
        progress = new Progress(this, poller);
        waiter = new Waiter(this, new Backoff(this, poller));
        progressThread = lock == null ? null : new ProgressThread(this, new Backoff(this, poller), lock);
        Arrays.fill(handlers, (FrameHandler) (_, header, _, _, _, _) -> {
            throw new ProtocolViolation("a frame of the unknown kind " + Frames.kind(header));
        });
        handle(Frames.BYE, (from, _, _, _, _, _) -> {
            from.end(RequestException.Kind.PEER_CLOSED, from.label() + " has closed");
            return true;
        });
        rendezvous = new Rendezvous(this);
        wildcards = new WildcardReceives(this);
    }

    public void openTransports(List<TransportProvider> builtIn) {
        transports = new Transports(builtIn, this);
        progress.setTransports(transports.open().values());
    }

    /** Starts a thread-safe worker's own thread, once every handler and address is in place. */
    public void start() {
        if (progressThread != null) progressThread.start();
    }

    public int id() {
        return id;
    }

    public Transports transports() {
        return Objects.requireNonNull(transports);
    }

    public void handle(int kind, FrameHandler handler) {
        handlers[kind] = handler;
    }

    /** Tells a service of each channel that ends, before the channel's pending requests are failed. */
    public void onChannelEnd(Consumer<Channel> listener) {
        endListeners.add(listener);
    }

    /** Tells a service of each connection that ended so long ago that nothing of it is kept any longer. */
    public void onChannelForgotten(Consumer<Channel> listener) {
        forgetListeners.add(listener);
    }

    void forgotten(Channel channel) {
        for (Consumer<Channel> listener : forgetListeners) listener.accept(channel);
    }

    void ended(Channel channel, RequestException.Kind kind, String reason) {
        for (Consumer<Channel> listener : endListeners) listener.accept(channel);
        for (Operation request : operations.pending(channel)) request.fail(kind, reason);
    }

    int nextAttachment() {
        return attachments++;
    }

    public boolean isThreadSafe() {
        return lock != null;
    }

    public void enter() {
        if (lock != null) lock.lock();
    }

    /** Enters to start a request. */
    public void enterOpen() {
        enter();
        if (closed) {
            exit();
            throw new RequestException(RequestException.Kind.CLOSED, -1, refusal);
        }
    }

    public void exit() {
        if (lock != null) {
            progress.wakeIfNeeded();
            lock.unlock();
        }
    }

    void exitQuietly() {
        if (lock != null) lock.unlock();
    }

    /**
     * Lets go of the lock for a user's callback or handler, which may need a lock of its own whose holder is starting a
     * request. Other threads can then do what the callback itself may. Give the result to {@link #relock}.
     */
    public int unlockForUser() {
        if (lock == null) return 0;
        int holds = lock.getHoldCount();
        for (int i = 0; i < holds; i++) lock.unlock();
        return holds;
    }

    public void relock(int holds) {
        for (int i = 0; i < holds; i++) enter();
    }

    /** Whether the calling thread is the one that polls. */
    boolean isDriver() {
        return progressThread == null || progressThread.isCurrent();
    }

    /** Holds the lock around something that is not on a hot path. */
    public <T> T locked(Supplier<T> action) {
        enter();
        try {
            return action.get();
        } finally {
            exit();
        }
    }

    public void runLocked(Runnable action) {
        enter();
        try {
            action.run();
        } finally {
            exit();
        }
    }

    public boolean isClosed() {
        return closed;
    }

    /** Whether messages may go and come with no lock and no request object. */
    public boolean allowsLanes() {
        return lock == null && !operations.tracksAll;
    }

    /** What a request takes in place of a user's payload. The caller does not hold the lock. */
    public Payload adopt(Payload payload, boolean sends) {
        if (lock == null || DetachedPayload.isEngines(payload)) return payload;
        return new DetachedPayload(this, payload, sends && GuardMode.mode() != GuardMode.OFF);
    }

    /** Refuses a buffer that a thread-safe worker's own thread could not touch. */
    public void requireShared(MemorySegment buffer) {
        if (lock != null && !buffer.isAccessibleBy(STRANGER)) {
            throw new IllegalArgumentException(
                    "A thread-safe worker cannot use memory of a confined arena. Take it from"
                            + " allocate, Arena.ofShared or Arena.ofAuto, or use an array.");
        }
    }

    /** Refuses a buffer that cannot be received into. */
    public void requireWritable(MemorySegment buffer) {
        if (buffer.isReadOnly()) throw new IllegalArgumentException("The buffer to receive into is read-only.");
        requireShared(buffer);
    }

    /** Room to assemble one frame's payload, valid until the next call of a protocol. */
    public MemorySegment scratch() {
        if (scratch == null) scratch = Arena.ofAuto().allocate(Link.PAYLOAD_LIMIT, 64);
        packedId = 0;
        return scratch;
    }

    /** Packs a request's next bytes into the scratch room, unless a frame that found the link full left them there. */
    MemorySegment pack(Operation request, int count) {
        if (scratch != null && packedId == request.id() && packedPosition == request.position && packedCount == count) {
            return scratch;
        }
        MemorySegment room = scratch();
        request.readInto(room, 0, count);
        packedId = request.id();
        packedPosition = request.position;
        packedCount = count;
        return room;
    }

    /** Notes an error that the process lives through, for tools and recordings. */
    public static void noteError(String kind, int peer, String message) {
        ErrorLog.record(kind, peer, message);
        if (Events.on) LifecycleEvents.failure(kind, peer, message);
    }

    /** Notes what a user's handler or callback threw. The worker carries on. */
    public static void reportUserFailure(String where, int peer, Throwable failure) {
        String message = where + " threw " + failure + origin(failure);
        noteError("handler", peer, message);
        Log.warnOnce(where + failure.getClass(), message + ". Repeats are counted in 'floe inspect errors'.");
    }

    static String origin(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        return frames.length == 0 ? "" : " at " + frames[0];
    }

    public List<String> lastOperations() {
        return history.lines(id, channels::label);
    }

    /** Fails what is still pending. The transports stay until {@link #hangUp}, and the rows until {@link #freeRows}. */
    public void close() {
        if (progressThread != null) progressThread.stop();
        enter();
        try {
            failAll("its job or worker was closed");
            operations.runCallbacks();
        } finally {
            exitQuietly();
        }
    }

    private void failAll(String reason) {
        closed = true;
        operations.keepRows();
        for (Channel channel : channels.live()) channel.end(RequestException.Kind.CLOSED, reason);
        for (Operation request : operations.pending(null)) request.fail(RequestException.Kind.CLOSED, reason);
    }

    /** Ends a worker whose own thread cannot go on, so that nobody waits for it. Its peers see it fail. */
    void abort(Throwable cause) {
        enter();
        try {
            refusal = "This job or worker has stopped, because its thread failed: " + cause;
            try {
                failAll("its worker's thread failed: " + cause);
            } finally {
                operations.runCallbacks();
            }
            for (Channel channel : channels.live()) channel.closeLink();
            transports().close();
        } finally {
            exitQuietly();
        }
    }

    /** Releases the transports, after any goodbye that was put off. */
    public void hangUp() {
        try (poller) {
            for (Channel channel : channels.live()) channel.hangUp();
            if (transports != null) transports.close();
        }
    }

    public void freeRows() {
        enter();
        try {
            operations.freeRows();
            channels.freeRows();
        } finally {
            exitQuietly();
        }
    }

    @Override
    public boolean isSingleHost() {
        return singleHost;
    }

    @Override
    public int rank() {
        return channels.ownRank();
    }

    @Override
    public @Nullable Peer peer(long peerId) {
        Channel channel = channels.byId(peerId);
        return channel == null || channel.endKind() != null ? null : channel;
    }

    @Override
    public void wake() {
        poller.wake();
    }

    @Override
    public void watch(int descriptor, boolean writable, Runnable ready) {
        poller.watch(descriptor, writable, ready);
    }

    @Override
    public void unwatch(int descriptor) {
        poller.unwatch(descriptor);
    }

    @Override
    public void pollDescriptors() {
        progress.pollDescriptors();
    }
}
