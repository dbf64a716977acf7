package dev.floe.probes.simulation;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Operation;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** One rank's part in a collective that goes on while the rank does other things. */
final class NonBlockingCollective extends Collective {
    private MemorySegment data;

    NonBlockingCollective(Node node, Plan plan) {
        super(node, plan);
    }

    @Override
    Request start() {
        if (node.hasLeftCollectives) return null;
        plan.entered().set(node.rank());
        data = run.blank((long) run.size * plan.partBytes());
        if (node.rank() == plan.root()) data.copyFrom(partsOf(plan.root()));
        return switch (plan.algorithm()) {
            case IBARRIER -> node.collectives().ibarrier();
            case IBROADCAST -> node.collectives().ibroadcast(plan.root(), data);
            default -> node.collectives().iallreduce(partsOf(node.rank()), data, SUM);
        };
    }

    @Override
    boolean isPending() {
        return isRequestPending();
    }

    @Override
    Status end() {
        try {
            return request.await();
        } catch (RequestException e) {
            plan.failed().set(node.rank());
            node.hasLeftCollectives = true;
            throw e;
        }
    }

    @Override
    void abandon() {
        ((Operation) request).abandon();
    }

    @Override
    void checkSuccess(Status status) {
        switch (plan.algorithm()) {
            case IBARRIER -> require(plan.entered().cardinality() == run.size, "left a barrier early");
            case IBROADCAST -> requireBytes(data, partsOf(plan.root()));
            default -> requireSums(data);
        }
        run.count("non-blocking collectives done");
    }

    @Override
    boolean mayFail(Kind kind) {
        return (kind == Kind.PEER_FAILED || kind == Kind.PEER_CLOSED || kind == Kind.CANCELLED) && isAnyoneGone();
    }

    private boolean isAnyoneGone() {
        return IntStream.range(0, run.size * run.size).anyMatch(pair -> run.isGone(pair / run.size, pair % run.size));
    }

    @Override
    boolean mayBlock() {
        return plan.entered().cardinality() < run.size || !plan.failed().isEmpty();
    }
}
