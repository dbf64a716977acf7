package dev.floe.engine.protocol;

import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.guard.GuardVariables;
import dev.floe.engine.memory.guard.LeakReport;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.rows.RecentOperations;
import dev.floe.engine.protocol.rows.WorkerErrors;
import dev.floe.engine.protocol.rows.WorkerRow;
import dev.floe.engine.schema.Service;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.variable.Overrides;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One worker's requests: their pool, their ids, and the callbacks that are due. */
public final class Operations {
    // An ended request rests for this many others, so that a second await is caught rather than misdirected.
    private static final int RESTING = 32;
    // The pool serves windows of this many requests with no allocation. What a larger burst made goes to the collector.
    private static final int MAX_POOLED = 16_384;

    /** Whether even a request that is done at once gets an object, so that its leak is seen. */
    final boolean tracksAll = GuardVariables.LEAKS.get() == LeakReport.Policy.STRICT;

    public final int workerId;
    public final Overrides variables;
    public final EagerLimit eagerLimit;
    public final StatusCache statuses;
    public final RecentOperations recent = new RecentOperations();
    public final QueueRows rows;
    public final WorkerRow workerRow;
    public final OldRequests old;
    final Deadlines deadlines;
    private final WorkerLock lock;
    // An id holds its object's index here.
    private final ArrayList<@Nullable Operation> slots = new ArrayList<>();
    private final BitSet vacant = new BitSet();
    private final PendingRequests anySource = new PendingRequests();
    private final ArrayDeque<Operation> free = new ArrayDeque<>();
    private final ArrayDeque<Operation> toCallBack = new ArrayDeque<>();
    private final ArrayDeque<Runnable> laterCalls = new ArrayDeque<>();
    private final GuardMode guard = GuardMode.mode();
    private volatile Consumer<? super Throwable> errorHandler = _ -> {};
    private @Nullable Driver driver;
    /** The requests that have woken their threads, and that those have yet to end. */
    int woken;

    private int generation;
    private int firstVacant;
    private int longestSlots;
    private boolean keepsRows;

    public Operations(int workerId, WorkerLock lock, Overrides variables) {
        this.workerId = workerId;
        this.variables = variables;
        eagerLimit = new EagerLimit(variables);
        statuses = new StatusCache(lock.isThreadSafe());
        this.lock = lock;
        rows = new QueueRows(workerId);
        workerRow = new WorkerRow(workerId);
        deadlines = new Deadlines(workerRow);
        old = new OldRequests(workerId, rows);
    }

    /** What a request needs from the parts that poll and wait, which are built on this one. */
    public interface Driver {
        /** Tells whether the request is done. An interrupt ends a timed wait, and abandons the request of an endless one. */
        boolean await(Operation request, Deadline deadline);

        /** Gives the index of the first that is done. */
        int awaitAny(List<Operation> requests);

        void poll();

        /** Runs a task in the next poll. Any thread may call it. */
        void post(Runnable task);

        /** Takes note of a receive from any source that ends in a callback, and so has no wait that could fail it. */
        void watch(Operation receive);
    }

    public void setDriver(Driver waiter) {
        driver = waiter;
    }

    public void setErrorHandler(Consumer<? super Throwable> handler) {
        errorHandler = handler;
    }

    /** Reports what the program's code threw in a poll. The caller does not hold the lock. */
    public void reportUserFailure(String where, int peer, Throwable failure) {
        WorkerErrors.reportUserFailure(where, peer, failure);
        try {
            errorHandler.accept(failure);
        } catch (Throwable e) {
            WorkerErrors.reportUserFailure("the error handler", peer, e);
        }
    }

    Driver driver() {
        return Objects.requireNonNull(driver);
    }

    /** Whether messages may go and come with no lock and no request object. */
    public boolean allowsFastPaths() {
        return !lock.isThreadSafe() && !tracksAll;
    }

    /** What a request takes in place of a user's payload. The caller does not hold the lock. */
    public Payload adopt(Payload payload, boolean sends) {
        if (!lock.isThreadSafe() || DetachedPayload.isEngines(payload)) return payload;
        return new DetachedPayload(lock, this, payload, sends && GuardMode.mode() != GuardMode.OFF);
    }

    /** A pending request. Give it its buffer, and then to an {@link Outbox} or another {@link OperationQueue}. */
    public Operation begin(Service service, @Nullable Channel channel) {
        Operation operation = free.size() > RESTING ? free.removeFirst() : create();
        operation.begin(nextGeneration(), service, channel);
        (channel == null ? anySource : channel.requests).add(operation);
        return operation;
    }

    /** The upper half of an id, which tells tools the order of requests and unexpected messages. */
    public int nextGeneration() {
        generation = generation == Integer.MAX_VALUE ? 1 : generation + 1;
        return generation;
    }

    private Operation create() {
        int index = vacant.nextSetBit(firstVacant);
        if (index < 0) {
            index = slots.size();
            slots.add(null);
            longestSlots = Math.max(longestSlots, slots.size());
        }
        vacant.clear(index);
        firstVacant = index + 1;
        Operation operation = new Operation(this, lock, index);
        slots.set(index, operation);
        // Requests that leak empty the pool, so this is where their call site can be had without slowing the others.
        old.sample(operation, generation == Integer.MAX_VALUE ? 1 : generation + 1);
        return operation;
    }

    private void drop(Operation operation) {
        PendingRequests.remove(operation);
        slots.set(operation.index, null);
        vacant.set(operation.index);
        firstVacant = Math.min(firstVacant, operation.index);
        while (slots.getLast() == null) {
            slots.removeLast();
            vacant.clear(slots.size());
        }
        if (slots.size() < longestSlots / 4) {
            slots.trimToSize();
            longestSlots = slots.size();
        }
    }

    /** Ties a receive from any source to the peer that it now waits for. */
    public void assign(Operation receive, Channel from) {
        from.requests.add(receive);
    }

    /** Takes back a request that its user has ended, or has never seen. */
    public void discard(Operation request) {
        hide(request);
        recycle(request);
    }

    /** The pending request that a peer names, or null if it has ended or is not that peer's business. */
    public @Nullable Operation find(long id, Channel asker) {
        int index = (int) id;
        Operation operation = index >= 0 && index < slots.size() ? slots.get(index) : null;
        if (operation == null) return null;
        return operation.id() == id && operation.isPending() && asker.equals(operation.channel) ? operation : null;
    }

    /** The pending requests that need this peer, or with null the receives that any source can match. */
    public List<Operation> pending(@Nullable Channel channel) {
        return (channel == null ? anySource : channel.requests).pending();
    }

    /** Prepares a request that the user will hold, so that the guards and the leak check watch it. */
    public Request guard(Request request, Service service) {
        if (request instanceof Operation operation) return guard(operation);
        if (!tracksAll) return request;
        Status status = request.await();
        Operation done = begin(service, null);
        done.outbound = status.equals(Status.NONE);
        return finish(done, status.source(), status.tag(), status.length());
    }

    public Operation guard(Operation operation) {
        if (operation.isYetToBeRead()) RunningHandlers.noteSend(operation);
        if (guard != GuardMode.OFF) operation.guarded = RequestGuard.of(operation, guard);
        return operation;
    }

    /** Lists the requests that the user has not ended. */
    public void collectLeaks(LeakReport leaks) {
        for (Operation operation : slots) {
            if (operation == null) continue;
            if (!operation.isFree() && operation.callback == null && operation.waiter == null) {
                String kind = operation.isPending() ? "pending " : "finished but never awaited ";
                String what = RecentOperations.describe(operation.service, operation.outbound);
                leaks.add(kind + what, operation.guarded == null ? "" : operation.guarded.site());
            }
        }
    }

    void tick() {
        deadlines.failOverdue();
        if (!keepsRows) old.sweep(slots, generation);
    }

    /** Takes note that a pending request now ends in a callback. */
    void noteCallback(Operation operation) {
        workerRow.addCallbacks(1);
        old.noteCallback(operation);
    }

    void callBackLater(Operation done) {
        toCallBack.addLast(done);
    }

    /** Takes a request off the list that tools see. */
    public void unlist(Operation operation) {
        if (operation.row != 0 && !keepsRows) {
            rows.remove(operation.row);
            operation.row = 0;
        }
    }

    void hide(Operation operation) {
        unlist(operation);
        if (operation.backlogCost != 0)
            Objects.requireNonNull(operation.channel).backlog.remove(operation);
        if (operation.deadline != null) deadlines.remove(operation);
        if (operation.oldRow != 0 && !keepsRows) OldRequests.markDone(operation);
    }

    /** Takes a done request back, and gives its status as {@link StatusCache#find} does. */
    @Nullable
    Status end(Operation operation) {
        Status status = Status.NONE;
        if (!operation.outbound && !operation.hasFailed()) {
            GroupMembers members = operation.members;
            int source = members == null ? operation.peer : members.rankOf(operation.peer);
            status = statuses.find(source, operation.tag, operation.position);
        }
        recycle(operation);
        return status;
    }

    /** A request for a message that has been received already. {@code source} is what its status will say. */
    public Request finished(Service service, int source, long tag, long length) {
        return finish(begin(service, null), source, tag, length);
    }

    private Request finish(Operation request, int source, long tag, long length) {
        request.peer = source;
        request.tag = tag;
        request.position = length;
        request.complete();
        return guard(request);
    }

    private void recycle(Operation operation) {
        operation.free();
        if (keepsRows) return;
        if (operation.oldRow != 0) old.remove(operation);
        if (free.size() < MAX_POOLED) free.addLast(operation);
        else drop(operation);
    }

    /** Runs an action after the protocols' work, in turn with those of {@link #callUserLater}. */
    public void callLater(Runnable call) {
        laterCalls.addLast(call);
    }

    /** Runs the program's code as a callback is run: after the protocols' work, and without the lock. */
    public void callUserLater(Runnable action) {
        callLater(() -> {
            workerRow.setRunning(WorkerSchema.UserCode.CALLBACK);
            int holds = lock.unlockForUser();
            try {
                action.run();
            } finally {
                lock.relock(holds);
                workerRow.setRunning(WorkerSchema.UserCode.NONE);
            }
        });
    }

    boolean hasCallbacks() {
        return !toCallBack.isEmpty() || !laterCalls.isEmpty();
    }

    /** Callbacks run here, after the protocols' work, so that they may start new requests. */
    public int runCallbacks() {
        int calls = 0;
        for (; !laterCalls.isEmpty(); calls++) laterCalls.removeFirst().run();
        int count = toCallBack.size();
        for (int i = 0; i < count; i++) callBack(toCallBack.removeFirst());
        return calls + count;
    }

    private void callBack(Operation operation) {
        Request.Callback callback = Objects.requireNonNull(operation.callback);
        RequestException failure = operation.outcome();
        Status status = statuses.orMissed(end(operation));
        workerRow.setRunning(WorkerSchema.UserCode.CALLBACK);
        int holds = lock.unlockForUser();
        try {
            Callbacks.ofThread().run(callback, status, failure, this);
        } finally {
            lock.relock(holds);
            workerRow.addCallbacks(-1);
            workerRow.setRunning(WorkerSchema.UserCode.NONE);
        }
    }

    /** From now on rows stay in the state file, as evidence of what was pending at close. */
    public void keepRows() {
        keepsRows = true;
    }

    public void freeRows() {
        for (Operation operation : slots) {
            if (operation == null) continue;
            if (operation.row != 0) rows.remove(operation.row);
            operation.row = 0;
            if (operation.oldRow != 0) old.remove(operation);
        }
        old.close();
        rows.close();
    }
}
