package dev.floe.probes.calls;

import dev.floe.probes.calls.CallLogFormat.ListName;
import dev.floe.probes.calls.CallLogFormat.Status;
import dev.floe.probes.calls.CallLogFormat.Trait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rank's requests, by their handles. Libraries give one handle to all the requests that were complete at once, and
 * a thread may be given a handle before another has logged that it is done with it.
 */
final class Requests {
    private static final int MAX_SEARCHED = 32;
    private static final int MAX_UNCONFIRMED = 4096;

    private static final class Slot {
        final ArrayDeque<Request> requests = new ArrayDeque<>(2);
        /** Put down to an earlier wait, which may have been for one of the others. */
        final List<Operation> unconfirmed = new ArrayList<>(0);
        /** Whether one of them has been tested or freed instead. Then no wait is sure to cover any of them. */
        boolean isVague;
    }

    private final Handles handles;
    private final OperationOutcomes outcomes;
    private final Map<Long, Slot> slots = new HashMap<>();

    Requests(Handles handles, OperationOutcomes outcomes) {
        this.handles = handles;
        this.outcomes = outcomes;
    }

    void add(long handle, Request request) {
        slots.computeIfAbsent(handles.handle(handle), _ -> new Slot()).requests.add(request);
    }

    List<Request> all() {
        return slots.values().stream()
                .flatMap(slot -> slot.requests.stream())
                .sorted(Comparator.comparingLong(request -> request.since))
                .toList();
    }

    /** Gives nothing unless it is clear which request is meant. */
    @Nullable
    Request find(long handle) {
        Slot slot = slots.get(handles.handle(handle));
        if (slot == null) return null;
        Request newest = slot.requests.getLast();
        return newest.isDistinct() || (slot.requests.size() == 1 && slot.unconfirmed.isEmpty()) ? newest : null;
    }

    void noteGiven(Call call) {
        long[] given = call.requestHandles();
        call.given = new ArrayList<>(given.length);
        call.knowsAllGiven = given.length > 0;
        for (long handle : given) {
            Request request = find(handle);
            if (request != null) call.given.add(request);
            else if (!handles.isNull(handle, "MPI_REQUEST_NULL")) call.knowsAllGiven = false;
        }
    }

    /** A request that shares its handle was complete from the start, and cannot be cancelled. */
    void cancel(Request request) {
        request.isCancelled = true;
        request.operations.forEach(outcomes::cancelling);
    }

    void free(Call call, long handle) {
        Slot slot = slots.get(handles.handle(handle));
        if (slot == null) return;
        remove(handles.handle(handle), slot, choose(slot, Long.MAX_VALUE, call.word(Parameter.REQUEST)));
        slot.isVague = true;
    }

    /** At the end of a wait or a test. */
    void complete(Call call) {
        long[] list = call.values(ListName.COMPLETIONS);
        call.completed = new ArrayList<>(list.length / 3);
        call.awaited = new ArrayList<>(list.length / 3);
        long array = call.word(call.site().has(Parameter.REQUESTS) ? Parameter.REQUESTS : Parameter.REQUEST);
        long handleBytes = handles.log.get(CallLogFormat.Header.HANDLE_BYTES);
        for (int at = 1; at + 2 < list.length; at += 3) {
            Slot slot = slots.get(list[at]);
            if (slot == null || slot.requests.getFirst().since >= list[0]) continue;
            Request request = choose(slot, list[0], array + (list[at + 1] >> 32) * handleBytes);
            if (call.site().is(Trait.PEEKS)) {
                if (find(list[at]) == null) slot.isVague = true;
                else if (!request.isKnownComplete) call.awaited.addAll(request.operations);
                request.isKnownComplete = true;
                continue;
            }
            learn(request, (int) list[at + 1], list[at + 2]);
            call.completed.addAll(request.operations);
            slot.isVague |= slot.requests.size() > 1 && !call.site().waitsForAll();
            // After a cancel, a wait returns whatever the other ranks do.
            if (!request.isCancelled && !request.isKnownComplete)
                (request.isDistinct() ? call.awaited : slot.unconfirmed).addAll(request.operations);
            if (request.isPersistent()) request.operations = List.of();
            else remove(list[at], slot, request);
            request.isCancelled = request.isKnownComplete = false;
            if (slot.requests.isEmpty() && !slot.isVague) call.awaited.addAll(slot.unconfirmed);
            else if (slot.unconfirmed.size() > MAX_UNCONFIRMED) slot.unconfirmed.clear();
        }
    }

    private void learn(Request request, int state, long envelope) {
        // MPICH 4 leaves the status of MPI_Isendrecv unset.
        if (state == Status.UNKNOWN.ordinal() || request.operations.size() != 1) return;
        Operation operation = request.operations.getFirst();
        if (request.isCancelled && state == Status.CANCELLED.ordinal()) {
            outcomes.withdrawn(operation);
            return;
        }
        if (request.isCancelled) outcomes.notCancelled(operation);
        if (operation.kind() == Operation.Kind.RECEIVE) outcomes.received(operation, envelope);
    }

    /** The request that a call most likely means: the newest that was stored in the same variable, or else the oldest. */
    private static Request choose(Slot slot, long since, long place) {
        Request chosen = slot.requests.getFirst();
        int searched = 0;
        for (Request request : slot.requests.reversed()) {
            if (request.since >= since) continue;
            if (request.isDistinct() && searched == 0) return release(request);
            if (request.madeBy().word(Parameter.REQUEST) == place) chosen = request;
            if (chosen == request || ++searched == MAX_SEARCHED) break;
        }
        for (Request request : slot.requests.reversed()) {
            if (request.sharesHandle) break;
            release(request).sharesHandle = slot.requests.size() > 1;
        }
        return chosen;
    }

    private static Request release(Request request) {
        for (Operation operation : request.operations) operation.mayBeComplete = true;
        return request;
    }

    private void remove(long handle, Slot slot, Request request) {
        if (slot.requests.getFirst() == request) slot.requests.removeFirst();
        else slot.requests.removeLastOccurrence(request);
        if (slot.requests.isEmpty()) slots.remove(handle);
    }
}
