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
import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request, or an unexpected message. The objects are pooled, and the protocols work on their fields directly. All but
 * the {@link Request} methods need the worker's lock.
 */
public final class Operation extends Request {
    enum State {
        FREE,
        PENDING,
        /** An unexpected message: it outlives its sender. */
        STORED,
        /** Finished, but for calls of its {@link DetachedPayload}. */
        ENDING,
        DONE
    }

    private final Core core;
    final int index;
    private int generation;
    State state = State.FREE;
    long row;

    public Service service = Service.TAG;
    /** Whether this side started it in order to move data of its own accord, as a receive does not. */
    public boolean outbound;
    /** Null for a receive from any source, until it matches. */
    public @Nullable Channel channel;

    public @Nullable GroupMembers members;
    public int peer;
    public int context;
    public long tag;
    public long mask;

    /** The data is {@code payload} if there is one, and else {@code length} bytes of this from {@code offset} on. */
    public MemorySegment segment = MemorySegment.NULL;

    public @Nullable Payload payload;
    public long offset;
    public long length;
    /** How many of the bytes have been moved. */
    public long position;
    /** Whether the peer knows of this request, or has matched it, so that it can no longer be cancelled. */
    public boolean started;

    boolean expectsData;
    /** The id of the peer's half of a rendezvous. */
    public long remoteId;

    /** Two values for the service's own use. */
    public long scratch;

    public @Nullable Object attachment;

    public @Nullable FrameSender sender;
    public @Nullable OperationQueue holder;
    public @Nullable Operation next;
    public @Nullable Operation previous;
    public @Nullable Operation newer;
    public @Nullable Operation older;

    MatchTable.@Nullable Entry entries;

    /** Whether a receive from any source was found with no rank left to send, and will fail at the next look. */
    boolean orphaned;

    @Nullable
    RequestList list;

    @Nullable
    Operation nextInList;

    @Nullable
    Operation previousInList;

    RequestException.@Nullable Kind failureKind;
    String failureMessage = "";

    @Nullable
    Callback callback;

    @Nullable
    Thread waiter;

    @Nullable
    RequestGuard guarded;

    @Nullable
    String violation;

    @Nullable
    WaitTimer timer;

    @Nullable
    RendezvousEvent transfer;

    private byte[] spare = {};

    Operation(Core core, int index) {
        this.core = core;
        this.index = index;
    }

    /** Names this use of the object, to peers and in the state file. It is never 0. */
    public long id() {
        return (long) generation << 32 | index;
    }

    void reset(int newGeneration, Service newService, @Nullable Channel newChannel) {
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
    void clear() {
        state = State.FREE;
        segment = MemorySegment.NULL;
        channel = null;
        payload = null;
        attachment = null;
        members = null;
        sender = null;
        failureKind = null;
        callback = null;
        guarded = null;
        violation = null;
    }

    public boolean isPending() {
        return state == State.PENDING;
    }

    /** Whether its user must still wait for it. */
    boolean isUnderWay() {
        return state == State.PENDING || state == State.ENDING;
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
            core.operations.discard(this);
            throw e;
        }
        payload = data;
        if (data instanceof DetachedPayload detached) detached.serve(this);
        return this;
    }

    /** An array of at least this length, which stays with the pooled object. */
    public byte[] spareBytes(int count) {
        if (spare.length < count) spare = new byte[count];
        return spare;
    }

    /** Lists the request in the state file, or changes what it is shown to wait for. */
    public void show(QueueSchema.Kind kind, QueueSchema.Step step) {
        if (row == 0) row = core.operations.rows.add(this, kind, step);
        else advance(step);
    }

    private void advance(QueueSchema.Step step) {
        QueueRows.setStep(row, step);
        if (timer != null) timer.enter(step.ordinal());
    }

    /** Whether {@link #readInto} can give this many bytes now. If not, the request must wait as for room. */
    public boolean isReadable(long count) {
        return !(payload instanceof DetachedPayload detached) || detached.hasPacked(position, count);
    }

    /** Copies {@code count} bytes of the buffer, from {@code position} on. */
    public void readInto(MemorySegment target, long targetOffset, long count) {
        Payload scattered = payload;
        if (scattered == null) {
            Raw.copy(segment, offset + position, target, targetOffset, count);
            return;
        }
        try {
            scattered.pack(position, target, targetOffset, count);
        } catch (Throwable e) {
            throw new PayloadFailure(e);
        }
    }

    /** Appends bytes to the buffer. If the buffer cannot be written, the request fails and the result is false. */
    public boolean append(MemorySegment source, long sourceOffset, long count) {
        try {
            Payload scattered = payload;
            if (scattered == null) Raw.copy(source, sourceOffset, segment, offset + position, count);
            else unpack(scattered, source, sourceOffset, count);
        } catch (RuntimeException | InternalError e) {
            failOn(e);
            return false;
        }
        position += count;
        return true;
    }

    private void unpack(Payload scattered, MemorySegment source, long sourceOffset, long count) {
        try {
            // A user's own payload is shown its bytes alone, never a segment that spans all of memory.
            if (DetachedPayload.isEngines(scattered)) scattered.unpack(position, source, sourceOffset, count);
            else scattered.unpack(position, source.asSlice(sourceOffset, count).asReadOnly(), 0, count);
        } catch (Throwable e) {
            throw new PayloadFailure(e);
        }
    }

    public void complete() {
        core.operations.finish(this);
    }

    /** Fails the request unless it is done. The reason follows a description of the request in the message. */
    public void fail(RequestException.Kind kind, String reason) {
        if (!isPending()) return;
        failureKind = kind;
        failureMessage = describe() + " failed: " + reason;
        if (holder != null) holder.remove(this);
        if (sender != null && channel != null) sender.abandoned(this, channel);
        core.operations.finish(this);
    }

    /** Fails the request for what was thrown while its bytes were moved, and blames whoever is at fault. */
    void failOn(Throwable cause) {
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
        String other = channel == null ? "any source" : channel.label();
        return RecentOperations.describe(service, outbound, other, context, mask == 0 ? Messenger.ANY_TAG : tag);
    }

    @Override
    public Status await() {
        return core.statuses.orMissed(awaitFound());
    }

    /** Like {@link #await()}, but gives what {@link StatusCache#find} does. */
    public @Nullable Status awaitFound() {
        awaitSuccess();
        core.enter();
        try {
            return core.operations.end(this);
        } finally {
            core.exit();
        }
    }

    /** Like {@link #await()} with no status: a receive gives true, and leaves its tag and its length in the array. */
    public boolean awaitInto(long[] match) {
        awaitSuccess();
        core.enter();
        try {
            boolean received = !outbound;
            if (received) {
                match[0] = tag;
                match[1] = position;
            }
            core.operations.discard(this);
            return received;
        } finally {
            core.exit();
        }
    }

    /** Like {@link #await()}, but gives only the number of bytes, and so never needs a status. */
    public long awaitLength() {
        awaitSuccess();
        core.enter();
        try {
            long moved = position;
            core.operations.discard(this);
            return moved;
        } finally {
            core.exit();
        }
    }

    private void awaitSuccess() {
        if (state != State.DONE || core.isThreadSafe()) {
            requireUnended();
            core.waiter.await(this, Deadline.NEVER);
        }
        if (failureKind != null || violation != null || callback != null) throw endFailed();
    }

    private FloeException endFailed() {
        requireUnended();
        RequestException failure = failure();
        String finding = violation;
        core.runLocked(() -> core.operations.discard(this));
        if (failure == null) return Faults.violation(String.valueOf(finding));
        Faults.requestFailed(failure);
        return failure;
    }

    /** Ends the request at once, whatever its state. The engine does not touch its buffer again. */
    public void abandon() {
        core.runLocked(() -> {
            fail(RequestException.Kind.CANCELLED, "it was abandoned");
            core.operations.discard(this);
        });
    }

    @Override
    public boolean test() {
        requireUnended();
        if (!isDone()) core.progress.pollForUser();
        return isDone();
    }

    @Override
    public boolean test(Duration timeout) {
        requireUnended();
        return core.waiter.await(this, Deadline.after(timeout));
    }

    boolean isDone() {
        core.enter();
        try {
            return !isUnderWay();
        } finally {
            core.exit();
        }
    }

    @Override
    public boolean cancel() {
        core.enter();
        try {
            requireUnended();
            if (!isPending() || started) return false;
            fail(RequestException.Kind.CANCELLED, "it was cancelled");
            return true;
        } finally {
            core.exit();
        }
    }

    @Override
    public void whenDone(Callback action) {
        Objects.requireNonNull(action);
        RequestException failure;
        Status status;
        core.enter();
        try {
            requireUnended();
            if (state != State.DONE) {
                callback = action;
                if (channel == null) core.wildcards.watch(this);
                return;
            }
            failure = outcome();
            status = core.statuses.orMissed(core.operations.end(this));
        } finally {
            core.exit();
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
        if (state == State.FREE || callback != null) {
            throw new IllegalStateException(
                    "This request has been ended already. Call only one of await, whenDone and toFuture, and only once.");
        }
    }
}
