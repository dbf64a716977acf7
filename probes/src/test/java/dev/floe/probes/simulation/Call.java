package dev.floe.probes.simulation;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Operation;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** One non-blocking call of a rank, with the outcomes that the model allows it. */
abstract class Call {
    /** Every payload is a slice of these bytes, from an offset of its own. */
    static final MemorySegment BYTES = randomBytes();

    final Simulation run;
    final Node node;
    final int peer;
    Request request;
    boolean givenUp;
    /** Whether its rank waits for it at once, as in a blocking call. */
    boolean blocks;
    /** Whether it makes its peer's handler, callback or future start a send. */
    boolean causesReaction;
    /** How it fails once it is given up. */
    Kind ending = Kind.CANCELLED;

    Call(Node node, int peer) {
        this.node = node;
        this.peer = peer;
        run = node.run;
    }

    private static MemorySegment randomBytes() {
        byte[] bytes = new byte[8 << 20];
        new SplittableRandom(0).nextBytes(bytes);
        return MemorySegment.ofArray(bytes).asReadOnly();
    }

    /** Null if it cannot be made any more. */
    abstract Request start();

    boolean isPending() {
        // A plain worker's test would poll.
        if (node.worker.isThreadSafe()) return !request.test();
        return request instanceof Operation operation && operation.isPending();
    }

    Status end() {
        return request.await();
    }

    /** What an interrupt does to a request. */
    void abandon() {
        ((Operation) request).abandon();
    }

    abstract void checkSuccess(Status status);

    boolean mayFail(Kind kind) {
        return (kind == Kind.PEER_FAILED || kind == Kind.PEER_CLOSED) && run.isGone(node.rank(), peer);
    }

    /** Whether it may still be pending when nothing moves any more. */
    boolean mayBlock() {
        return false;
    }

    boolean mayBeGivenUp() {
        return true;
    }

    void checkCancel(boolean cancelled) {}

    /** The last check, when the run is over. */
    void checkAfterwards() {}

    /** The user's code or the link throws for this call, which must fail it and no other. */
    final void doom(Kind kind) {
        givenUp = true;
        ending = kind;
        run.model.forget(this);
    }

    final void require(boolean holds, String complaint) {
        if (!holds) throw new AssertionError(this + " " + complaint);
    }

    final void requireBytes(MemorySegment actual, MemorySegment expected) {
        require(actual.mismatch(expected) < 0, "has wrong bytes");
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + " of rank " + node.rank() + " with peer " + peer;
    }
}
