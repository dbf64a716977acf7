package dev.floe.engine.protocol;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.event.RendezvousEvent;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.rows.RecentOperations;
import dev.floe.engine.protocol.rows.WorkerErrors;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request. The objects are pooled, and all but the {@link Request} methods need the worker's lock. The protocols work on
 * the fields of their own parts directly, but only this class changes the state:
 *
 * <pre>
 *           begin                complete, fail              await, or its callback
 *   FREE ----------&gt; PENDING ------------------------&gt; DONE ------------------------&gt; FREE
 *                     |   ^                             ^
 *      the user's     |   | it throws                   | it returns
 *      payload runs   v   |                             |
 *                    HELD_BACK -------------------------+
 * </pre>
 *
 * A protocol completes or fails it; so do its user's cancel, an interrupt, and the end of its channel.
 */
public final class Operation extends RequestData {
    private enum State {
        FREE,
        PENDING,
        /** The protocols have finished it, and calls of its {@link DetachedPayload} are still due. */
        HELD_BACK,
        DONE
    }

    /** The part of a request whose class only its service knows. It stays with the pooled object. */
    public interface Part {
        /** Drops what the pool must not keep alive. */
        default void clear() {}
    }

    /** A way to finish a request without a poll. */
    public interface FastPath {
        /** Completes the request if that can be done within a microsecond. */
        void tryFinish(Operation request);
    }

    private final Operations pool;
    private final WorkerLock lock;
    final int index;
    private int generation;
    private State state = State.FREE;
    long row;
    long oldRow;
    /** The ordinal of the step that tools show, which a row of a full table does not keep. */
    int step;

    // ---- What it is, as tools show it
    public Service service = Service.TAG;
    /** Whether this side started it in order to move data of its own accord, as a receive does not. */
    public boolean outbound;
    /** Null for a receive from any source, until it matches. */
    public @Nullable Channel channel;

    public int peer;
    public int context;
    /** Tools show an active message's id here, and the offset of a remote access. */
    public long tag;

    // ---- The queues that it is in
    /** Whether the peer knows of this request, or has matched it, so that it can no longer be cancelled. */
    public boolean started;

    /** What it counts for in its channel's {@link SendBacklog}, or 0. */
    long backlogCost;

    public @Nullable FrameSender sender;
    public @Nullable OperationQueue queue;
    public @Nullable Operation next;

    @Nullable
    Operation previous;

    @Nullable
    PendingRequests list;

    @Nullable
    Operation nextInList;

    @Nullable
    Operation previousInList;

    // ---- Tagged messages
    public @Nullable GroupMembers members;
    public long mask;
    public boolean synchronous;
    /** Of two posted receives, the one with the lower number came first. */
    public long postOrder;

    public MatchTable.@Nullable Entry<Operation> matchEntry;
    /** Whether a receive from any source was found with no rank left to send, and will fail at the next look. */
    public boolean orphaned;

    public @Nullable FastPath fastPath;

    // ---- Rendezvous
    /** The id of the peer's request. */
    public long remoteId;

    public boolean expectsData;
    /** For a single copy, where the data lie in the sender's shared heap. */
    public long heapOffset;

    public @Nullable RendezvousEvent transfer;

    // ---- Active messages and remote memory
    public @Nullable Part messageHeader;
    public @Nullable Part remoteAccess;

    // ---- Its end
    private RequestException.@Nullable Kind failureKind;
    private String failureMessage = "";
    private @Nullable String violation;

    @Nullable
    Callback callback;

    public @Nullable Thread waiter;
    private boolean hasWoken;

    @Nullable
    RequestGuard guarded;

    @Nullable
    WaitTimer timer;

    Deadlines.@Nullable Entry deadline;

    Operation(Operations pool, WorkerLock lock, int index) {
        this.pool = pool;
        this.lock = lock;
        this.index = index;
    }

    /** Names this use of the object, to peers and in the state file. It is never 0. */
    public long id() {
        return (long) generation << 32 | index;
    }

    int generation() {
        return generation;
    }

    void begin(int newGeneration, Service newService, @Nullable Channel newChannel) {
        generation = newGeneration;
        state = State.PENDING;
        service = newService;
        channel = newChannel;
        peer = newChannel == null ? Messenger.ANY_SOURCE : newChannel.number();
        outbound = false;
        started = false;
        expectsData = false;
        orphaned = false;
        context = 0;
        tag = 0;
        mask = -1;
        length = 0;
        position = 0;
    }

    /** Drops what belongs to the user or to a peer, so that the pool keeps none of it alive. */
    void free() {
        state = State.FREE;
        segment = MemorySegment.NULL;
        channel = null;
        payload = null;
        if (remoteAccess != null) remoteAccess.clear();
        members = null;
        fastPath = null;
        if (hasWoken) pool.woken--;
        hasWoken = false;
        sender = null;
        failureKind = null;
        callback = null;
        guarded = null;
        violation = null;
    }

    boolean isFree() {
        return state == State.FREE;
    }

    public boolean isPending() {
        return state == State.PENDING;
    }

    /** Whether its user must still wait for it. */
    public boolean isUnderWay() {
        return state == State.PENDING || state == State.HELD_BACK;
    }

    boolean hasFailed() {
        return failureKind != null;
    }

    public boolean hasCallback() {
        return callback != null;
    }

    public Operation buffer(MemorySegment data, long dataOffset, long dataLength) {
        segment = data;
        offset = dataOffset;
        length = dataLength;
        return this;
    }

    public Operation buffer(Payload data) {
        try {
            length = data.size();
            if (length < 0) throw new IllegalArgumentException("A payload's size cannot be " + length + ".");
        } catch (RuntimeException | Error e) {
            pool.discard(this);
            throw e;
        }
        payload = data;
        if (data instanceof DetachedPayload detached) detached.serve(this);
        return this;
    }

    /** Lists the request in the state file, or changes what it is shown to wait for. */
    public void show(QueueSchema.Kind kind, QueueSchema.Step step) {
        this.step = step.ordinal();
        if (row == 0) row = pool.rows.add(this, kind, step);
        else advance(step);
    }

    private void advance(QueueSchema.Step step) {
        QueueRows.setStep(row, step);
        if (oldRow != 0) OldRequests.refresh(this);
        if (timer != null) timer.enter(step.ordinal());
    }

    public void complete() {
        pool.hide(this);
        if (payload instanceof DetachedPayload detached && detached.holdsBack()) {
            state = State.HELD_BACK;
            return;
        }
        state = State.DONE;
        if (callback != null) pool.callBackLater(this);
        if (waiter != null) wake(waiter);
        if (failureKind != null) noteFailure(failureKind);
        else if (guarded != null) violation = guarded.check(this);
    }

    private void wake(Thread parked) {
        hasWoken = true;
        pool.woken++;
        lock.wake(parked);
    }

    private void noteFailure(RequestException.Kind kind) {
        if (kind == RequestException.Kind.CANCELLED || kind == RequestException.Kind.CLOSED) return;
        WorkerErrors.note(ChoiceColumn.label(kind), peer, failureMessage);
    }

    void finishIfHeldBack() {
        if (state == State.HELD_BACK) complete();
    }

    void failForPayload(Throwable thrown) {
        state = State.PENDING;
        failOn(new PayloadFailure(thrown));
    }

    /** Fails the request unless it is done. The reason follows a description of the request in the message. */
    public void fail(RequestException.Kind kind, String reason) {
        if (!isPending()) return;
        failureKind = kind;
        failureMessage = describe() + " failed: " + reason;
        if (queue != null) queue.remove(this);
        if (sender != null && channel != null) sender.abandoned(this, channel);
        complete();
    }

    /** Fails the request for what was thrown while its bytes were moved, and blames whoever is at fault. */
    @Override
    public void failOn(Throwable cause) {
        if (cause instanceof PayloadFailure) {
            fail(RequestException.Kind.BUFFER, "its payload threw " + cause.getMessage());
        } else if (!segment.scope().isAlive() || !segment.isAccessibleBy(Thread.currentThread())) {
            fail(
                    RequestException.Kind.BUFFER,
                    "its buffer cannot be used (" + cause + "). Keep a buffer's arena open until"
                            + " the request is done, and use a shared arena if another thread drives the worker.");
        } else if (cause instanceof InternalError && segment.isMapped()) {
            fail(RequestException.Kind.BUFFER, "its buffer cannot be used (" + cause + "). Was its file cut short?");
        } else if (cause instanceof RequestException shortage) {
            fail(shortage.kind(), String.valueOf(shortage.getMessage()));
        } else {
            if (channel != null) channel.breakOn(cause);
            fail(RequestException.Kind.PEER_FAILED, "the engine failed: " + cause);
        }
    }

    /** Whether this is a send that will still read its buffer. */
    boolean isYetToBeRead() {
        return isPending() && outbound && channel != null && !channel.outbox.isFlushing(this);
    }

    /** Such as {@code receive from rank 0 with tag 7}. */
    public String describe() {
        if (queue instanceof RequestChain chain) return chain.name();
        String other = channel == null ? "any source" : channel.label();
        return RecentOperations.describe(service, outbound, other, context, mask == 0 ? Messenger.ANY_TAG : tag);
    }

    @Override
    public Status await() {
        return pool.statuses.orMissed(awaitFound());
    }

    /** Like {@link #await()}, but gives what {@link StatusCache#find} does. */
    public @Nullable Status awaitFound() {
        awaitSuccess();
        lock.enter();
        try {
            return pool.end(this);
        } finally {
            lock.exit();
        }
    }

    /** Like {@link #await()} with no status: a receive gives true, and leaves its tag and its length in the array. */
    public boolean awaitInto(long[] match) {
        awaitSuccess();
        lock.enter();
        try {
            boolean received = !outbound;
            if (received) {
                match[0] = tag;
                match[1] = position;
            }
            pool.discard(this);
            return received;
        } finally {
            lock.exit();
        }
    }

    /** Like {@link #await()}, but gives only the number of bytes, and so never needs a status. */
    public long awaitLength() {
        awaitSuccess();
        lock.enter();
        try {
            long moved = position;
            pool.discard(this);
            return moved;
        } finally {
            lock.exit();
        }
    }

    private void awaitSuccess() {
        if (state != State.DONE || lock.isThreadSafe()) {
            requireUnended();
            if (fastPath != null) fastPath.tryFinish(this);
            if (state != State.DONE || lock.isThreadSafe()) pool.driver().await(this, Deadline.NEVER);
        }
        if (failureKind != null || violation != null || callback != null) throw endFailed();
    }

    private FloeException endFailed() {
        requireUnended();
        RequestException failure = failure();
        String finding = violation;
        lock.runLocked(() -> pool.discard(this));
        if (failure == null) return Faults.violation(String.valueOf(finding));
        Faults.requestFailed(failure);
        return failure;
    }

    /** Ends the request at once, whatever its state. The engine does not touch its buffer again. */
    public void abandon() {
        lock.runLocked(() -> {
            fail(RequestException.Kind.CANCELLED, "it was abandoned");
            pool.discard(this);
        });
    }

    @Override
    public boolean test() {
        requireUnended();
        if (!isDone()) pool.driver().poll();
        return isDone();
    }

    @Override
    public boolean test(Duration timeout) {
        requireUnended();
        return pool.driver().await(this, Deadline.after(timeout)) || isDone();
    }

    boolean isDone() {
        lock.enter();
        try {
            if (lock.isThreadSafe() && isPending()) OldRequests.noteTested(this);
            return !isUnderWay();
        } finally {
            lock.exit();
        }
    }

    @Override
    public boolean cancel() {
        lock.enter();
        try {
            requireUnended();
            if (!isPending() || started) return false;
            fail(RequestException.Kind.CANCELLED, "it was cancelled");
            return true;
        } finally {
            lock.exit();
        }
    }

    @Override
    public Request orTimeout(Duration timeout) {
        lock.enter();
        try {
            requireUnended();
            if (isPending()) pool.deadlines.set(this, timeout);
            return this;
        } finally {
            lock.exit();
        }
    }

    @Override
    protected Runnable canceller() {
        long use = id();
        Runnable cancel = () -> {
            if (id() == use) fail(RequestException.Kind.CANCELLED, "its future was given up");
        };
        return lock.isThreadSafe()
                ? () -> lock.runLocked(cancel)
                : () -> pool.driver().post(cancel);
    }

    @Override
    protected int awaitAnyOf(List<? extends Request> requests) {
        List<Operation> own = new ArrayList<>(requests.size());
        for (Request request : requests) {
            if (!(request instanceof Operation operation)) return own.size();
            operation.requireUnended();
            if (operation.isDone()) return own.size();
            if (!pool.equals(operation.pool))
                throw new IllegalArgumentException("One wait cannot drive the requests of several workers.");
            own.add(operation);
        }
        return pool.driver().awaitAny(own);
    }

    @Override
    public void whenDone(Callback action) {
        Objects.requireNonNull(action);
        RequestException failure;
        Status status;
        lock.enter();
        try {
            requireUnended();
            if (state != State.DONE) {
                callback = action;
                pool.noteCallback(this);
                if (channel == null) pool.driver().watch(this);
                return;
            }
            failure = outcome();
            status = pool.statuses.orMissed(pool.end(this));
        } finally {
            lock.exit();
        }
        Callbacks.ofThread().run(action, status, failure);
    }

    /** What a callback is told. A guard's finding is a fault first. */
    @Nullable
    RequestException outcome() {
        if (violation == null) return failure();
        return new RequestException(
                RequestException.Kind.BUFFER,
                peer,
                String.valueOf(Faults.violation(violation).getMessage()));
    }

    public boolean wasCancelled() {
        return failureKind == RequestException.Kind.CANCELLED;
    }

    private @Nullable RequestException failure() {
        return failureKind == null ? null : new RequestException(failureKind, peer, failureMessage);
    }

    private void requireUnended() {
        lock.checkThread();
        if (state == State.FREE || callback != null) {
            throw new IllegalStateException(
                    "This request has been ended already. Call only one of await, whenDone and toFuture, and only once.");
        }
    }
}
