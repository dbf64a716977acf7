package dev.floe.probes.strict;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Buffer;
import dev.floe.probes.calls.Buffer.Block;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLogFormat.Outcome;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.CallSite.Role;
import dev.floe.probes.calls.Communicator;
import dev.floe.probes.calls.Datatype;
import dev.floe.probes.calls.Handles;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Operation.Kind;
import dev.floe.probes.calls.Parameter;
import dev.floe.probes.calls.Predefined;
import dev.floe.probes.calls.Request;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Checks each call's arguments by themselves. */
final class ArgumentCheck {
    /** No buffer lies in the first page, so an address in there has come from a null pointer. */
    private static final long FIRST_PAGE = 4096;

    private static final List<Parameter> RESULTS = List.of(
            Parameter.REQUEST,
            Parameter.FLAG,
            Parameter.INDEX,
            Parameter.DONE,
            Parameter.FOUND,
            Parameter.MADE,
            Parameter.MADE_TYPE,
            Parameter.TYPE_PLACE);

    private enum Proof {
        CERTAIN,
        /** Libraries accept it by design, so it is an error only if the call did not return. */
        TOLERATED,
        /** It is a mistake only if the call did not succeed. */
        UNLESS_IT_SUCCEEDS
    }

    /** @param other where the argument was made or freed */
    private record Problem(String text, @Nullable CallSite other, Proof proof) {}

    private final Mistakes mistakes;
    private final Map<Call, Problem> open = new LinkedHashMap<>();
    private final Set<Call> invalidCalls = Collections.newSetFromMap(new WeakHashMap<>());
    /** By rank, the bytes that are attached for buffered sends. */
    private final Map<Integer, Long> attached = new HashMap<>();

    private @Nullable Problem found;

    ArgumentCheck(Mistakes mistakes) {
        this.mistakes = mistakes;
    }

    /** Whether its call has had an invalid argument. What follows from that is not a mistake of its own. */
    boolean isInvalid(Operation operation) {
        return isInvalid(operation.definition());
    }

    boolean isInvalid(Call call) {
        return !invalidCalls.isEmpty() && invalidCalls.contains(call);
    }

    void started(Call call) {
        found = null;
        checkPointers(call);
        checkGroup(call);
        for (Operation operation : call.described()) check(call, operation);
        switch (call.site().role()) {
            case START, CANCEL, FREE_REQUEST, COMPLETE -> checkRequests(call);
            case COLLECTIVE, OTHER -> checkOther(call);
            default -> {}
        }
        for (Operation operation : call.started()) {
            if (operation.mode() == Operation.Mode.BUFFERED) checkAttached(operation);
        }
        Problem problem = found;
        if (problem == null) return;
        open.put(call, problem);
        if (problem.proof == Proof.CERTAIN) invalidCalls.add(call);
    }

    void ended(Call call) {
        Problem problem = open.isEmpty() ? null : open.remove(call);
        if (problem != null) report(call, problem);
    }

    void finish() {
        open.forEach(this::report);
    }

    private void report(Call call, Problem problem) {
        if (problem.proof == Proof.UNLESS_IT_SUCCEEDS && call.outcome() == Outcome.SUCCESS) return;
        // A program that gets an error back has been told, and may have meant to find out.
        boolean wasRefused = call.outcome() == Outcome.FAILED;
        boolean isError = !wasRefused && !(problem.proof == Proof.TOLERATED && call.hasEnded());
        List<CallSite> sites = problem.other == null ? List.of(call.site()) : List.of(call.site(), problem.other);
        String outcome = wasRefused
                ? "the library returned an error"
                : call.hasEnded() ? "the library let it pass" : "the call did not return";
        mistakes.add(
                Rule.INVALID_ARGUMENT,
                isError,
                sites,
                List.of(call.rank()),
                () -> List.of(problem.text, "rank " + call.rank() + " calls " + call.site() + ", and " + outcome));
    }

    private void fail(String text) {
        fail(text, null);
    }

    private void fail(String text, @Nullable CallSite other) {
        if (found == null || found.proof != Proof.CERTAIN) found = new Problem(text, other, Proof.CERTAIN);
    }

    private void checkPointers(Call call) {
        CallSite site = call.site();
        for (int i = 0; i < RESULTS.size(); i++) {
            Parameter result = RESULTS.get(i);
            if (site.has(result) && call.word(result) == 0) fail("a pointer for a result or a handle is null");
        }
        if (site.has(Parameter.STATUS)
                && call.word(Parameter.STATUS) == 0
                && call.handles().integer("MPI_STATUS_IGNORE") != 0)
            fail("the status is a null pointer, which is not MPI_STATUS_IGNORE");
    }

    private void checkGroup(Call call) {
        CallSite site = call.site();
        Communicator group = call.group();
        if (site.role() == Role.RECEIVE_CLAIMED || site.role() == Role.ABORT) return;
        Communicator last = group == null ? call.handles().lastGroupOf(call) : null;
        if (last != null && found == null)
            found = new Problem(
                    last + " has been freed by " + last.freedAt(), last.freedAt(), Proof.UNLESS_IT_SUCCEEDS);
        if (group == null
                && site.has(Parameter.COMM)
                && call.handles().isNull(call.word(Parameter.COMM), "MPI_COMM_NULL"))
            fail("the communicator is MPI_COMM_NULL");
        if (!site.name().equals("MPI_Comm_free")) return;
        if (group != null && group.madeAt() == null) fail(group + " cannot be freed");
        for (long handle : call.values(Parameter.PLACE)) {
            if (call.handles().isNull(handle, "MPI_COMM_NULL")) fail("the communicator is MPI_COMM_NULL");
        }
    }

    private void check(Call call, Operation operation) {
        CallSite site = call.site();
        Communicator group = call.group();
        boolean isMessage = operation.kind() != Kind.COLLECTIVE && operation.kind() != Kind.OTHER;
        if (isMessage && group != null && site.has(Parameter.PEER))
            checkEnvelope(call, operation.kind() != Kind.SEND, group);
        boolean moves = !isMessage || operation.peer() != Operation.NOBODY;
        Buffer sent = operation.sent();
        Buffer received = operation.received();
        if (sent != null) checkBuffer(call, sent, Parameter.DATA, "send", moves);
        if (received != null)
            checkBuffer(call, received, site.has(Parameter.INTO) ? Parameter.INTO : Parameter.DATA, "receive", moves);
        if (isMessage || group == null) return;
        if (site.has(Parameter.ROOT)) checkRoot(call, group);
        if (sent != null || site.pattern().equals("reduce_scatter"))
            checkArrays(call, "send", Parameter.COUNTS, Parameter.FROM, Parameter.TYPES);
        if (received != null) checkArrays(call, "receive", Parameter.ROOMS, Parameter.PLACES, Parameter.INTO_TYPES);
        if (site.has(Parameter.OP) && (sent != null || received != null)) checkReduction(call);
        if (group.isInter() && site.pattern().endsWith("scan")) fail("a scan is not defined on an intercommunicator");
    }

    private void checkEnvelope(Call call, boolean receives, Communicator group) {
        Handles handles = call.handles();
        boolean isSecond = receives && call.site().has(Parameter.SOURCE);
        int peer = call.integer(isSecond ? Parameter.SOURCE : Parameter.PEER);
        int tag = call.integer(isSecond ? Parameter.SOURCE_TAG : Parameter.TAG);
        if ((peer < 0 || peer >= group.peerCount()) && peer != handles.integer("MPI_PROC_NULL")) {
            if (peer != handles.integer("MPI_ANY_SOURCE"))
                fail(outOfRange(receives ? "source" : "destination", peer, group));
            else if (!receives) fail("the destination is " + peer + ", which is MPI_ANY_SOURCE");
        }
        if ((tag < 0 || tag > call.log().tagBound()) && !(receives && tag == handles.integer("MPI_ANY_TAG")))
            fail("the tag is " + tag + ", and must be from 0 to MPI_TAG_UB, which is "
                    + call.log().tagBound() + " here");
    }

    private static String outOfRange(String what, int rank, Communicator group) {
        return "the " + what + " is " + rank + ", and " + (group.isInter() ? "the other side of " : "") + group
                + " has " + Text.count(group.peerCount(), "rank");
    }

    private void checkRoot(Call call, Communicator group) {
        int root = call.integer(Parameter.ROOT);
        if (root >= 0 && root < group.peerCount()) return;
        if (!group.isInter()
                || (root != call.handles().integer("MPI_ROOT")
                        && root != call.handles().integer("MPI_PROC_NULL"))) fail(outOfRange("root", root, group));
    }

    private void checkArrays(Call call, String side, Parameter... arrays) {
        for (Parameter array : arrays) {
            if (call.site().has(array) && call.word(array) == 0)
                fail("an array of " + side + " counts, displacements or types is a null pointer");
        }
    }

    private void checkBuffer(Call call, Buffer buffer, Parameter base, String side, boolean moves) {
        for (Block block : buffer.blocks()) {
            checkData(block.count(), block.type(), side + " ");
            if (!moves || block.bytes() <= 0) continue;
            if (call.handles().isInPlace(call.word(base)))
                fail("MPI_IN_PLACE is not allowed as the " + side + " buffer of this call, at this rank");
            // With MPI_BOTTOM, which is null, the addresses are in the type.
            else if (block.address() != Block.NOWHERE
                    && Long.compareUnsigned(
                                    block.address() + block.type().extents().first(), FIRST_PAGE)
                            < 0) fail("the " + side + " buffer is a null pointer, for " + block);
        }
    }

    private void checkData(long count, Datatype type, String side) {
        if (count < 0) fail("the " + side + "count is " + count);
        // Programs pass any type with no data, and libraries have come to accept that.
        if (count == 0) return;
        checkExists(type, side);
        if (!type.isCommitted()) fail(type + " has not been committed", type.madeAt());
    }

    private void checkExists(Datatype type, String side) {
        if (type == Datatype.NULL) fail("the " + side + "datatype is MPI_DATATYPE_NULL");
        if (type.freedAt() != null) fail(type + " has been freed by " + type.freedAt(), type.freedAt());
    }

    private void checkReduction(Call call) {
        long handle = call.word(Parameter.OP);
        String operation = call.handles().operation(handle);
        CallSite freedAt = call.handles().operationFreedAt(handle);
        Datatype type = call.type(Parameter.TYPE);
        if (call.handles().isNull(handle, "MPI_OP_NULL")) {
            fail("the operation is MPI_OP_NULL");
        } else if (operation == null) {
            if (freedAt != null) fail("the operation has been freed by " + freedAt, freedAt);
        } else if (operation.equals("MPI_REPLACE") || operation.equals("MPI_NO_OP")) {
            fail(operation + " is only for one-sided calls");
        } else if (found == null
                && (type.isNamed()
                        ? Predefined.forbids(operation, type.toString())
                        : type.madeAt() != null && !type.madeAt().name().equals("MPI_Type_dup"))) {
            found = new Problem("the standard does not define " + operation + " for " + type, null, Proof.TOLERATED);
        }
    }

    private void checkAttached(Operation send) {
        long room = attached.getOrDefault(send.rank(), -1L);
        if (send.peer() == Operation.NOBODY || send.bytes() <= Math.max(0, room)) return;
        fail(
                room < 0
                        ? "a buffered send needs MPI_Buffer_attach first"
                        : "a buffered send of " + Text.count(send.bytes(), "byte") + " does not fit the " + room
                                + " that are attached");
    }

    private void checkRequests(Call call) {
        CallSite site = call.site();
        if (site.has(Parameter.REQUESTS)) {
            int count = call.integer(Parameter.COUNT);
            if (count < 0) fail("the count is " + count);
            if (count > 0 && call.word(Parameter.REQUESTS) == 0) fail("the array of requests is a null pointer");
        }
        if (site.role() == Role.COMPLETE) return;
        for (long handle : call.requestHandles()) {
            if (call.handles().isNull(handle, "MPI_REQUEST_NULL")) fail("the request is MPI_REQUEST_NULL");
        }
        for (Request request : call.given()) {
            CallSite madeAt = request.madeBy().site();
            if (site.role() == Role.START)
                fail(
                        "the request from " + madeAt
                                + (request.isPersistent() ? " is still active" : " is not persistent"),
                        madeAt);
            else if (madeAt.role() == Role.COLLECTIVE && !request.operations().isEmpty() && !request.sharesHandle())
                fail(
                        "the request from " + madeAt
                                + " is of a pending collective, which can be neither freed nor cancelled",
                        madeAt);
        }
    }

    private void checkOther(Call call) {
        CallSite site = call.site();
        boolean isTransfer = site.role() == Role.COLLECTIVE && site.has(Parameter.COMM);
        if (site.has(Parameter.TYPE) && !isTransfer)
            checkData(call.count(Parameter.COUNT), call.type(Parameter.TYPE), "");
        if (site.has(Parameter.OP) && !isTransfer) checkReduction(call);
        if (site.has(Parameter.MADE_TYPE)) checkConstructor(call);
        int color = call.integer(Parameter.COLOR);
        if (color < 0 && color != call.handles().integer("MPI_UNDEFINED"))
            fail("the color is " + color + ", and must be MPI_UNDEFINED or not negative");
        for (long handle : call.values(Parameter.TYPE_PLACE)) {
            Datatype type = call.handles().type(handle);
            boolean frees = site.name().equals("MPI_Type_free");
            if (frees || type == Datatype.NULL) checkExists(type, "");
            if (frees && type.isNamed()) fail(type + " is predefined, and cannot be freed");
        }
        if (site.name().equals("MPI_Buffer_detach")) {
            attached.computeIfPresent(call.rank(), (_, room) -> room == Long.MAX_VALUE ? room : -1);
        } else if (site.has(Parameter.BUFFER)) {
            // MPI_BUFFER_AUTOMATIC is a small number. Which sends a communicator's own buffer serves is not followed.
            boolean isPlain = site.name().equals("MPI_Buffer_attach") && call.word(Parameter.BUFFER) >= FIRST_PAGE;
            attached.merge(call.rank(), isPlain ? call.count(Parameter.SIZE) : Long.MAX_VALUE, Math::max);
        }
    }

    private void checkConstructor(Call call) {
        long count = call.count(Parameter.COUNT);
        long[] lengths = call.values(Parameter.LENGTHS);
        long[] olds = call.values(Parameter.OLDS);
        if (count < 0) fail("the count is " + count);
        long shortest = Arrays.stream(lengths).min().orElse(call.count(Parameter.LENGTH));
        if (shortest < 0) fail("a block's length is " + shortest);
        if (count > 0)
            checkArrays(
                    call, "the type's", Parameter.LENGTHS, Parameter.DISPLACEMENTS, Parameter.OFFSETS, Parameter.OLDS);
        if (call.site().has(Parameter.OLD)) checkExists(call.type(Parameter.OLD), "old ");
        for (int i = 0; i < Math.min(olds.length, lengths.length); i++) {
            if (lengths[i] > 0) checkExists(call.handles().type(olds[i]), "old ");
        }
        long[] sizes = call.values(Parameter.SIZES);
        long[] subsizes = call.values(Parameter.SUBSIZES);
        long[] starts = call.values(Parameter.STARTS);
        for (int i = 0; i < Math.min(sizes.length, Math.min(subsizes.length, starts.length)); i++) {
            if (starts[i] < 0 || subsizes[i] < 0 || starts[i] + subsizes[i] > sizes[i])
                fail("in dimension " + i + ", " + subsizes[i] + " elements from " + starts[i] + " on do not fit into "
                        + sizes[i]);
        }
    }
}
