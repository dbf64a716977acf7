package dev.floe.engine.protocol;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.memory.guard.GuardMode;
import dev.floe.engine.memory.guard.LeakReport;
import dev.floe.engine.memory.guard.GuardVariables;
import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.Service;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One worker's requests: their pool, their ids, and the way from done to ended. */
public final class Operations {
    // An ended request rests for this many others, so that a second await is caught rather than misdirected.
    private static final int RESTING = 32;
    // The pool serves windows of this many requests with no allocation. What a larger burst made goes to the collector.
    private static final int MAX_POOLED = 16_384;

    /** Whether even a request that is done at once gets an object, so that its leak is seen. */
    final boolean tracksAll = GuardVariables.LEAKS.get() == LeakReport.Policy.STRICT;

    final QueueRows rows;
    private final Core core;
    // An id holds its object's index here.
    private final ArrayList<@Nullable Operation> slots = new ArrayList<>();
    private final BitSet vacant = new BitSet();
    private final RequestList anySource = new RequestList();
    private final ArrayDeque<Operation> free = new ArrayDeque<>();
    private final ArrayDeque<Operation> toCallBack = new ArrayDeque<>();
    private final ArrayDeque<Runnable> payloadCalls = new ArrayDeque<>();
    private final GuardMode guard = GuardMode.mode();
    private int generation;
    private int firstVacant;
    private int longestSlots;
    private boolean keepsRows;

    Operations(Core core) {
        this.core = core;
        rows = new QueueRows(core.id());
    }

    /** A pending request. Give it its buffer, and then to an {@link Outbox} or another {@link OperationQueue}. */
    public Operation begin(Service service, @Nullable Channel channel) {
        Operation operation = take(service, channel);
        (channel == null ? anySource : channel.requests).add(operation);
        return operation;
    }

    private Operation take(Service service, @Nullable Channel channel) {
        Operation operation = free.size() > RESTING ? free.removeFirst() : create();
        generation = generation == Integer.MAX_VALUE ? 1 : generation + 1;
        operation.reset(generation, service, channel);
        return operation;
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
        Operation operation = new Operation(core, index);
        slots.set(index, operation);
        return operation;
    }

    private void drop(Operation operation) {
        RequestList.remove(operation);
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

    /** An entry for a message that no receive wants yet; {@link #discard} ends it. */
    public Operation store(Channel from) {
        Operation message = take(Service.TAG, from);
        message.state = Operation.State.STORED;
        return message;
    }

    public void discard(Operation message) {
        hide(message);
        recycle(message);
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
            boolean live = operation.isUnderWay() || operation.state == Operation.State.DONE;
            if (live && operation.callback == null && operation.waiter == null) {
                String kind = operation.isPending() ? "pending " : "finished but never awaited ";
                String what = RecentOperations.describe(operation.service, operation.outbound);
                leaks.add(kind + what, operation.guarded == null ? "" : operation.guarded.site());
            }
        }
    }

    void finish(Operation operation) {
        hide(operation);
        if (operation.payload instanceof DetachedPayload detached && detached.holdsBack()) {
            operation.state = Operation.State.ENDING;
            return;
        }
        operation.state = Operation.State.DONE;
        if (operation.callback != null) toCallBack.addLast(operation);
        if (operation.waiter != null) LockSupport.unpark(operation.waiter);
        if (operation.failureKind != null) noteFailure(operation, operation.failureKind);
        else if (operation.guarded != null) operation.violation = operation.guarded.check(operation);
    }

    private static void noteFailure(Operation operation, RequestException.Kind kind) {
        if (kind == RequestException.Kind.CANCELLED || kind == RequestException.Kind.CLOSED) return;
        Core.noteError(ChoiceColumn.label(kind), operation.peer, operation.failureMessage);
    }

    private void hide(Operation operation) {
        if (operation.row != 0 && !keepsRows) {
            rows.remove(operation.row);
            operation.row = 0;
        }
    }

    /** Takes a done request back, and gives its status as {@link StatusCache#find} does. */
    @Nullable
    Status end(Operation operation) {
        Status status = Status.NONE;
        if (!operation.outbound && operation.failureKind == null) {
            GroupMembers members = operation.members;
            int source = members == null ? operation.peer : members.rankOf(operation.peer);
            status = core.statuses.find(source, operation.tag, operation.position);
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
        operation.clear();
        if (keepsRows) return;
        if (free.size() < MAX_POOLED) free.addLast(operation);
        else drop(operation);
    }

    void callLater(Runnable payloadCall) {
        payloadCalls.addLast(payloadCall);
    }

    boolean hasCallbacks() {
        return !toCallBack.isEmpty() || !payloadCalls.isEmpty();
    }

    /** Callbacks run here, after the protocols' work, so that they may start new requests. */
    int runCallbacks() {
        int calls = 0;
        for (; !payloadCalls.isEmpty(); calls++) payloadCalls.removeFirst().run();
        int count = toCallBack.size();
        for (int i = 0; i < count; i++) callBack(toCallBack.removeFirst());
        return calls + count;
    }

    private void callBack(Operation operation) {
        Request.Callback callback = Objects.requireNonNull(operation.callback);
        RequestException failure = operation.outcome();
        Status status = core.statuses.orMissed(end(operation));
        int holds = core.unlockForUser();
        try {
            Callbacks.ofThread().run(callback, status, failure);
        } finally {
            core.relock(holds);
        }
    }

    /** From now on rows stay in the state file, as evidence of what was pending at close. */
    void keepRows() {
        keepsRows = true;
    }

    void freeRows() {
        for (Operation operation : slots) {
            if (operation == null) continue;
            if (operation.row != 0) rows.remove(operation.row);
            operation.row = 0;
        }
        rows.close();
    }
}
