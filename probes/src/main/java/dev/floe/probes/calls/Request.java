package dev.floe.probes.calls;

import java.util.List;

/** A request that the program holds. */
public final class Request {
    private final Call madeBy;
    /** The log's length when the program got it. */
    final long since;
    /** What each start of a persistent request is to do. */
    final List<Operation> pattern;

    List<Operation> operations;
    long starts;
    boolean isCancelled;
    /** Whether {@code MPI_Request_get_status} has found it complete. */
    boolean isKnownComplete;

    boolean sharesHandle;

    Request(Call madeBy, long since, List<Operation> operations) {
        this.madeBy = madeBy;
        this.since = since;
        pattern = isPersistent() ? operations : List.of();
        this.operations = isPersistent() ? List.of() : operations;
    }

    public Call madeBy() {
        return madeBy;
    }

    public boolean isPersistent() {
        return madeBy.site().is(CallLogFormat.Trait.PERSISTENT);
    }

    /** Empty while a persistent request is not active. */
    public List<Operation> operations() {
        return operations;
    }

    /** Whether a wait for its handle may have been meant for it, though the replay has put it down to another request. */
    public boolean sharesHandle() {
        return sharesHandle;
    }

    /** Whether its handle is surely its own: it has a status to keep, or can be started again. */
    boolean isDistinct() {
        return isPersistent()
                || (operations.getFirst().kind() == Operation.Kind.RECEIVE
                        && operations.getFirst().peer != Operation.NOBODY);
    }
}
