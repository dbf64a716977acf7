package dev.floe.probes.simulation;

import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.collective.SteppedCollectives;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.Operation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** One rank's part in a collective. It runs as a coroutine, and its request is the one that it waits for. */
class Collective extends Call {
    enum Algorithm {
        BARRIER,
        BROADCAST,
        REDUCE,
        ALLREDUCE,
        GATHER,
        SCATTER,
        ALLGATHER,
        ALL_TO_ALL,
        IBARRIER,
        IBROADCAST,
        IALLREDUCE;

        boolean blocks() {
            return compareTo(IBARRIER) < 0;
        }
    }

    /** What the ranks agree on, and how far each has got. A part is one rank's bytes for one other. */
    record Plan(Algorithm algorithm, int root, int partBytes, BitSet entered, BitSet failed, BitSet finished) {
        static Plan draw(Simulation run) {
            Algorithm algorithm = run.dice.oneOf(List.of(Algorithm.values()));
            int partBytes = Long.BYTES * run.dice.oneOf(0, 1, 1, 7, 33, 300);
            return new Plan(algorithm, run.dice.below(run.size), partBytes, new BitSet(), new BitSet(), new BitSet());
        }
    }

    static final Reduction SUM = Reduction.sum(ValueLayout.JAVA_LONG);

    final Plan plan;
    private final int rank;
    private Coroutine coroutine;
    private int partner;
    private boolean receives;

    Collective(Node node, Plan plan) {
        super(node, node.rank());
        this.plan = plan;
        rank = node.rank();
    }

    @Override
    Request start() {
        // After a failure the ranks no longer agree on where they are.
        if (node.hasLeftCollectives) return null;
        plan.entered.set(rank);
        node.awaited = this;
        coroutine = new Coroutine(() -> play(node.collectives()));
        coroutine.resume();
        return request == null ? CompletedRequest.REQUEST : request;
    }

    /** Stands for a blocking wait. */
    long await(Request awaited, LongSupplier end) {
        request = awaited;
        if (!(awaited instanceof Operation operation)) return end.getAsLong();
        partner = operation.peer;
        receives = !operation.outbound;
        while (super.isPending() && !givenUp) coroutine.pause();
        if (givenUp) operation.fail(RequestException.Kind.CANCELLED, "the run is over");
        boolean succeeded = false;
        try {
            long length = end.getAsLong();
            succeeded = true;
            return length;
        } finally {
            if (!givenUp) node.noteRelease(this, succeeded);
        }
    }

    final boolean isRequestPending() {
        return super.isPending();
    }

    @Override
    boolean isPending() {
        if (!coroutine.hasEnded() && !super.isPending()) coroutine.resume();
        return !coroutine.hasEnded();
    }

    @Override
    Status end() {
        try {
            coroutine.rethrow();
        } catch (RequestException e) {
            plan.failed.set(rank);
            node.hasLeftCollectives = true;
            throw e;
        }
        return Status.NONE;
    }

    @Override
    void abandon() {
        if (!coroutine.hasEnded()) coroutine.resume();
    }

    private void play(SteppedCollectives group) {
        int root = plan.root;
        boolean isRoot = rank == root;
        MemorySegment one = run.blank(plan.partBytes);
        MemorySegment all = run.blank((long) run.size * plan.partBytes);
        switch (plan.algorithm) {
            case BARRIER -> {
                group.barrier();
                require(plan.entered.cardinality() == run.size, "left a barrier early");
            }
            case BROADCAST -> {
                group.broadcast(root, isRoot ? all.copyFrom(partsOf(root)) : all);
                requireBytes(all, partsOf(root));
            }
            case REDUCE -> {
                group.reduce(root, partsOf(rank), all, SUM);
                if (isRoot) requireSums(all);
            }
            case ALLREDUCE -> {
                group.allreduce(partsOf(rank), all, SUM);
                requireSums(all);
            }
            case GATHER -> {
                group.gather(root, part(rank, root), all);
                if (isRoot) requirePartsFor(root, all);
            }
            case SCATTER -> {
                group.scatter(root, partsOf(root), one);
                requireBytes(one, part(root, rank));
            }
            case ALLGATHER -> {
                group.allgather(part(rank, 0), all);
                requirePartsFor(0, all);
            }
            case ALL_TO_ALL -> {
                group.allToAll(partsOf(rank), all);
                requirePartsFor(rank, all);
            }
            default -> throw new IllegalStateException(plan.algorithm + " does not block");
        }
        plan.finished.set(rank);
    }

    MemorySegment partsOf(int from) {
        return BYTES.asSlice(65_537L * from + plan.root, (long) run.size * plan.partBytes);
    }

    private MemorySegment part(int from, int to) {
        return partsOf(from).asSlice((long) to * plan.partBytes, plan.partBytes);
    }

    private void requirePartsFor(int to, MemorySegment all) {
        for (int from = 0; from < run.size; from++)
            requireBytes(all.asSlice((long) from * plan.partBytes, plan.partBytes), part(from, to));
    }

    void requireSums(MemorySegment sums) {
        List<MemorySegment> inputs =
                IntStream.range(0, run.size).mapToObj(this::partsOf).toList();
        for (long at = 0; at < sums.byteSize(); at += Long.BYTES) {
            long sum = 0;
            for (MemorySegment input : inputs) sum += input.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
            require(sums.get(ValueLayout.JAVA_LONG_UNALIGNED, at) == sum, "has a wrong sum");
        }
    }

    @Override
    void checkSuccess(Status status) {
        run.count("collectives done");
    }

    @Override
    boolean mayFail(RequestException.Kind kind) {
        if (kind == RequestException.Kind.CANCELLED) return plan.failed.get(partner);
        boolean owesNothing = receives && plan.finished.get(partner) && !run.isBroken(rank, partner);
        return (kind == RequestException.Kind.PEER_FAILED || kind == RequestException.Kind.PEER_CLOSED)
                && run.isGone(rank, partner)
                && !owesNothing;
    }

    @Override
    boolean mayBlock() {
        boolean someoneIsMissing = plan.entered.cardinality() < run.size || !plan.failed.isEmpty();
        return someoneIsMissing && !run.isGone(rank, partner);
    }

    @Override
    boolean mayBeGivenUp() {
        return false;
    }

    @Override
    public String toString() {
        return plan.algorithm + " of rank " + rank + " with peer " + partner;
    }
}
