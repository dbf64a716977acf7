package dev.floe.probes.calls;

import dev.floe.probes.calls.CallLogFormat.Outcome;
import dev.floe.probes.calls.CallLogFormat.Trait;
import dev.floe.probes.calls.CallSite.Role;
import dev.floe.probes.calls.Operation.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one rank's log from start to end, and turns its records into calls and their operations. */
public final class RankReader {
    private static final CallLogFormat.Kind[] KINDS = CallLogFormat.Kind.values();
    private static final int MAX_OPEN_CALLS = 4096;

    private final CallLog log;
    private final Handles handles;
    private final OperationOutcomes outcomes;
    private final Requests requests;
    private final List<Call> open = new ArrayList<>();
    private final Map<Long, Operation> claims = new LinkedHashMap<>();
    private long position;
    private int operationCount;
    private @Nullable Call last;
    private @Nullable Call finalize;

    RankReader(CallLog log, OperationOutcomes outcomes) {
        this.log = log;
        this.outcomes = outcomes;
        handles = new Handles(log);
        requests = new Requests(handles, outcomes);
        position = log.get(CallLogFormat.Header.FIRST_RECORD);
    }

    public CallLog log() {
        return log;
    }

    public Handles handles() {
        return handles;
    }

    /** The calls that have started and not ended, the innermost last. */
    public List<Call> openCalls() {
        return open;
    }

    public @Nullable Call lastCall() {
        return last;
    }

    /** Its {@code MPI_Finalize}, once that has started. */
    public @Nullable Call finalizeCall() {
        return finalize;
    }

    /** Those that have been neither completed nor freed, the oldest first. */
    public List<Request> requests() {
        return requests.all();
    }

    /** The probes that have claimed a message which no call has received. */
    public Collection<Operation> claims() {
        return claims.values();
    }

    /** Gives the call that starts or ends next, or nothing at the end of the log. */
    @Nullable
    Call next() {
        while (position < log.end()) {
            try {
                long[] record = log.read(position, log.lengthAt(position));
                require(record.length >= 3 && (record[0] & 0xff) < KINDS.length);
                Call call = read(record);
                position += record.length;
                if (call == null) continue;
                last = call;
                // In MPICH it may return, and the rank then runs on until the launcher has killed it.
                if (call.site().role() == Role.ABORT) position = log.end();
                return call;
            } catch (IllegalArgumentException _) {
                log.noteDamage();
                position = log.end();
            }
        }
        return null;
    }

    private static void require(boolean sound) {
        if (!sound) throw new IllegalArgumentException("a damaged record");
    }

    private @Nullable Call read(long[] record) {
        switch (KINDS[(int) record[0] & 0xff]) {
            case START -> {
                return start(record);
            }
            case END -> {
                return end(record, false);
            }
            case POLLS -> {
                require(record.length >= 5);
                return end(record, true);
            }
            case CONSTANT -> {
                require(record.length >= 5);
                handles.addConstant(CallLog.texts(record, 4).getFirst(), record[1], record[2], record[3]);
            }
            case GROUP -> handles.addGroup(record[1], new Communicator(record, log.size()));
            case NONE -> require(false);
            case SITE -> {}
        }
        return null;
    }

    private Call start(long[] record) {
        CallSite site = log.site(record[1]);
        if (site == null) throw new IllegalArgumentException("a call without a site");
        require(record.length >= Call.ARGUMENTS + site.parameterCount() && open.size() < MAX_OPEN_CALLS);
        Call call = new Call(handles, site, record);
        call.group = handles.groupOf(call);
        handles.start(call);
        switch (site.role()) {
            case START -> startPersistent(call);
            case COMPLETE -> requests.noteGiven(call);
            case CANCEL -> {
                requests.noteGiven(call);
                call.given.forEach(requests::cancel);
            }
            case FREE_REQUEST -> {
                requests.noteGiven(call);
                for (long handle : call.requestHandles()) requests.free(call, handle);
            }
            case FINALIZE -> finalize = call;
            default -> {
                call.described = operationsOf(call);
                if (!site.is(Trait.PERSISTENT) || site.role() == Role.COLLECTIVE) call.started = call.described;
            }
        }
        for (Operation operation : call.started) {
            operation.ordinal = operationCount++;
            outcomes.apply(operation);
            for (Call other : open) noteRace(operation, other);
        }
        open.add(call);
        return call;
    }

    /** Calls that two threads are in at once may reach the library in either order. */
    private void noteRace(Operation operation, Call other) {
        for (Operation rival : other.started) {
            if ((rival.kind() == Kind.SEND) == (operation.kind() == Kind.SEND)
                    && rival.group() == operation.group()
                    && Matching.mayBeSame(rival.postedPeer, operation.postedPeer)
                    && Matching.mayBeSame(rival.postedTag, operation.postedTag)) {
                outcomes.raced(rival);
                outcomes.raced(operation);
            }
        }
    }

    private void startPersistent(Call call) {
        call.started = new ArrayList<>();
        call.given = new ArrayList<>();
        for (long handle : call.requestHandles()) {
            Request request = requests.find(handle);
            if (request == null) continue;
            if (!request.operations.isEmpty() || request.pattern.isEmpty()) {
                call.given.add(request);
                continue;
            }
            Operation run = request.pattern.getFirst().startedBy(call);
            run.sequence = ++request.starts;
            request.operations = List.of(run);
            call.started.add(run);
        }
    }

    private List<Operation> operationsOf(Call call) {
        CallSite site = call.site();
        return switch (site.role()) {
            case SEND -> List.of(send(call));
            case RECEIVE -> List.of(incoming(Kind.RECEIVE, call, Parameter.PEER, Parameter.TAG));
            case PROBE, CLAIM -> List.of(incoming(Kind.PROBE, call, Parameter.PEER, Parameter.TAG));
            case EXCHANGE -> List.of(incoming(Kind.RECEIVE, call, Parameter.SOURCE, Parameter.SOURCE_TAG), send(call));
            case RECEIVE_CLAIMED -> List.of(receiveClaimed(call));
            case COLLECTIVE -> List.of(collective(call));
            default -> site.makesRequest() ? List.of(new Operation(Kind.OTHER, call)) : List.of();
        };
    }

    private static Operation send(Call call) {
        Operation send = new Operation(Kind.SEND, call);
        send.tag = send.postedTag = Math.max(0, call.integer(Parameter.TAG));
        if (call.group != null && call.integer(Parameter.TAG) >= 0)
            send.peer = send.postedPeer = call.group.peer(call.integer(Parameter.PEER));
        send.sent = Buffer.of(call.data());
        send.isInPlace = call.site().role() == Role.EXCHANGE && !call.site().has(Parameter.INTO);
        return send;
    }

    private Operation incoming(Kind kind, Call call, Parameter source, Parameter tag) {
        Operation receive = new Operation(kind, call);
        boolean anyTag = call.integer(tag) == handles.integer("MPI_ANY_TAG");
        receive.tag = receive.postedTag = anyTag ? Operation.ANY : Math.max(0, call.integer(tag));
        if (call.group != null && (anyTag || call.integer(tag) >= 0)) {
            boolean anySource = call.integer(source) == handles.integer("MPI_ANY_SOURCE");
            receive.peer = receive.postedPeer = anySource ? Operation.ANY : call.group.peer(call.integer(source));
        }
        if (call.site().has(Parameter.INTO)) receive.received = Buffer.of(call.into());
        else if (kind == Kind.RECEIVE) receive.received = Buffer.of(call.data());
        return receive;
    }

    private Operation receiveClaimed(Call call) {
        Operation receive = new Operation(Kind.RECEIVE, call);
        receive.received = Buffer.of(call.data());
        long[] message = call.values(Parameter.FOUND);
        Operation claim = message.length == 0 ? null : claims.remove(message[0]);
        if (claim != null) {
            call.group = claim.group();
            receive.claim = claim;
            receive.peer = receive.postedPeer = claim.peer;
            receive.tag = receive.postedTag = claim.tag;
        }
        return receive;
    }

    private static Operation collective(Call call) {
        Operation operation = new Operation(Kind.COLLECTIVE, call);
        if (call.group != null) {
            operation.sequence = ++call.group.collectives;
            CollectiveBuffers.describe(operation, call.group);
        }
        return operation;
    }

    private Call end(long[] record, boolean folded) {
        int index = open.size() - 1;
        while (index >= 0 && open.get(index).thread() != (int) record[0] >>> CallLogFormat.KIND_BITS) index--;
        require(index >= 0);
        Call call = open.remove(index);
        CallSite site = call.site();
        call.end(record, folded);
        if (folded || call.outcome() == Outcome.FAILED) call.started.forEach(outcomes::withdrawn);
        if (folded) return call;
        handles.end(call);
        if (site.role() == Role.COMPLETE) requests.complete(call);
        if (site.makesRequest()) {
            for (long handle : call.values(Parameter.REQUEST))
                requests.add(handle, new Request(call, position, call.described));
        } else if (!call.started.isEmpty() && site.role() != Role.START) {
            call.completed = call.awaited = call.started;
            Operation first = call.started.getFirst();
            for (long envelope : call.values(CallLogFormat.ListName.ENVELOPE)) outcomes.received(first, envelope);
            if (site.role() == Role.CLAIM && first.peer != Operation.NOBODY) {
                for (long message : call.values(Parameter.FOUND)) claims.put(message, first);
            }
        }
        for (Operation operation : call.completed) {
            operation.completedBy = call;
            operation.mayBeComplete = true;
        }
        return call;
    }
}
