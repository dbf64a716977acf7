package dev.floe.engine.collective;

import static dev.floe.engine.collective.CollectiveTag.NO_ROOT;

import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.schema.CollectiveKind;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The collectives of one group: each checks its arguments, places this rank's own part and runs an algorithm. */
final class Collectives {
    private final CollectiveCall call;
    private final AlgorithmSelector selector;
    private final int rank;
    private final int size;
    private final RankBlocks outgoing;
    private final RankBlocks incoming;

    Collectives(CollectiveChannel wire, int rank, int size, long threshold) {
        this.rank = rank;
        this.size = size;
        call = new CollectiveCall(wire, rank, size);
        selector = new AlgorithmSelector(size, threshold);
        outgoing = new RankBlocks(size);
        incoming = new RankBlocks(size);
    }

    void barrier() {
        call.enter(CollectiveKind.BARRIER, NO_ROOT, 0, 0, null);
        try {
            LatencyAlgorithms.barrier(call);
        } finally {
            leave();
        }
    }

    void broadcast(int root, MemorySegment data) {
        Arguments.root(root, size);
        if (rank != root) Arguments.writable(data);
        long bytes = data.byteSize();
        call.enter(CollectiveKind.BROADCAST, root, bytes, bytes, null);
        try {
            selector.choose(call, bytes / size).broadcast(call, root, data);
        } finally {
            leave();
        }
    }

    void reduce(int root, MemorySegment input, MemorySegment result, Reduction reduction) {
        Arguments.root(root, size);
        Arguments.elements(input, reduction);
        if (rank == root) Arguments.result(input, result, reduction);
        long bytes = input.byteSize();
        call.enter(CollectiveKind.REDUCE, root, bytes, bytes, reduction);
        try {
            if (size == 1) result.copyFrom(input);
            else selector.choose(call, bytes / size).reduce(call, root, input, result, reduction);
        } finally {
            leave();
        }
    }

    void allreduce(MemorySegment input, MemorySegment result, Reduction reduction) {
        Arguments.elements(input, reduction);
        Arguments.result(input, result, reduction);
        long bytes = input.byteSize();
        call.enter(CollectiveKind.ALLREDUCE, NO_ROOT, bytes, bytes, reduction);
        try {
            if (size == 1) result.copyFrom(input);
            else selector.choose(call, bytes / size).allreduce(call, input, result, reduction);
        } finally {
            leave();
        }
    }

    Request ibarrier() {
        RecordedCall later = call.record(CollectiveKind.BARRIER, NO_ROOT, 0, null);
        return later.start(() -> LatencyAlgorithms.barrier(later));
    }

    Request ibroadcast(int root, MemorySegment data) {
        Arguments.root(root, size);
        if (rank != root) Arguments.writable(data);
        call.wire.requireShared(data);
        RecordedCall later = call.record(CollectiveKind.BROADCAST, root, data.byteSize(), null);
        return later.start(() -> selector.choose(later, data.byteSize() / size).broadcast(later, root, data));
    }

    Request iallreduce(MemorySegment input, MemorySegment result, Reduction reduction) {
        Arguments.elements(input, reduction);
        Arguments.result(input, result, reduction);
        call.wire.requireShared(input);
        call.wire.requireShared(result);
        long bytes = input.byteSize();
        RecordedCall later = call.record(CollectiveKind.ALLREDUCE, NO_ROOT, bytes, reduction);
        return later.start(() -> {
            if (size == 1) later.copy(input, result, bytes);
            else selector.choose(later, bytes / size).allreduce(later, input, result, later.deferred(reduction));
        });
    }

    void scan(MemorySegment input, MemorySegment result, Reduction reduction) {
        Arguments.elements(input, reduction);
        Arguments.result(input, result, reduction);
        long bytes = input.byteSize();
        call.enter(CollectiveKind.SCAN, NO_ROOT, bytes, bytes, reduction);
        try {
            LatencyAlgorithms.scan(call, input, result, reduction);
        } finally {
            leave();
        }
    }

    void reduceScatter(MemorySegment input, MemorySegment result, Reduction reduction) {
        Arguments.whole(input, result, size);
        Arguments.writable(result);
        Arguments.elements(input, reduction);
        Arguments.elements(result, reduction);
        Arguments.apart(input, result);
        long bytes = input.byteSize();
        call.enter(CollectiveKind.REDUCE_SCATTER, NO_ROOT, bytes, bytes, reduction);
        try {
            BandwidthAlgorithms.reduceScatterPairwise(call, input, result, reduction);
        } finally {
            leave();
        }
    }

    void gather(int root, MemorySegment part, MemorySegment all) {
        Arguments.root(root, size);
        if (rank == root) {
            Arguments.whole(all, part, size);
            Arguments.writable(all);
        }
        long bytes = part.byteSize();
        call.enter(CollectiveKind.GATHER, root, bytes, bytes, null);
        try {
            if (rank == root) incoming.equal(all, bytes).write(rank, part, 0);
            selector.choose(call, bytes).gather(call, root, part, incoming);
        } finally {
            leave();
        }
    }

    void gather(int root, MemorySegment part, List<MemorySegment> all) {
        Arguments.root(root, size);
        if (rank == root) {
            Arguments.list(all, size, rank, part);
            Arguments.writable(all);
        }
        call.enter(CollectiveKind.GATHERV, root, part.byteSize(), 0, null);
        try {
            if (rank == root) incoming.list(all).write(rank, part, 0);
            selector.direct().gather(call, root, part, incoming);
        } finally {
            leave();
        }
    }

    void scatter(int root, MemorySegment all, MemorySegment part) {
        Arguments.root(root, size);
        Arguments.writable(part);
        if (rank == root) Arguments.whole(all, part, size);
        long bytes = part.byteSize();
        call.enter(CollectiveKind.SCATTER, root, bytes, bytes, null);
        try {
            selector.choose(call, bytes).scatter(call, root, outgoing.equal(all, bytes), part);
            if (rank == root) outgoing.read(rank, part, 0);
        } finally {
            leave();
        }
    }

    void scatter(int root, List<MemorySegment> all, MemorySegment part) {
        Arguments.root(root, size);
        Arguments.writable(part);
        if (rank == root) Arguments.list(all, size, rank, part);
        call.enter(CollectiveKind.SCATTERV, root, part.byteSize(), 0, null);
        try {
            selector.direct().scatter(call, root, outgoing.list(all), part);
            if (rank == root) outgoing.read(rank, part, 0);
        } finally {
            leave();
        }
    }

    void allgather(CollectiveKind kind, MemorySegment part, MemorySegment all) {
        Arguments.whole(all, part, size);
        Arguments.writable(all);
        long bytes = part.byteSize();
        call.enter(kind, NO_ROOT, bytes, bytes, null);
        try {
            incoming.equal(all, bytes).write(rank, part, 0);
            selector.choose(call, bytes).allgather(call, incoming);
        } finally {
            leave();
        }
    }

    void allgather(MemorySegment part, List<MemorySegment> all) {
        Arguments.list(all, size, rank, part);
        Arguments.writable(all);
        long shape = 0;
        for (int i = 0; i < size; i++)
            shape = CollectiveTag.mix(shape, all.get(i).byteSize());
        call.enter(CollectiveKind.ALLGATHERV, NO_ROOT, part.byteSize(), shape, null);
        try {
            incoming.list(all).write(rank, part, 0);
            selector.choose(call, incoming.length(0, size) / size).allgather(call, incoming);
        } finally {
            leave();
        }
    }

    void allToAll(MemorySegment from, MemorySegment into) {
        Arguments.divisible(from, size);
        Arguments.result(from, into);
        long bytes = from.byteSize();
        call.enter(CollectiveKind.ALLTOALL, NO_ROOT, bytes, bytes, null);
        try {
            outgoing.equal(from, bytes / size);
            incoming.equal(into, bytes / size).write(rank, from, outgoing.offset(rank));
            Algorithms algorithms = selector.choose(call, bytes / size);
            if (from.equals(into)) algorithms.allToAllInPlace(call, incoming);
            else algorithms.allToAll(call, outgoing, incoming);
        } finally {
            leave();
        }
    }

    void allToAll(List<MemorySegment> from, List<MemorySegment> into) {
        Arguments.count(from, size);
        Arguments.list(into, size, rank, from.get(rank));
        Arguments.writable(into);
        Arguments.apart(from, into, rank);
        long bytes = 0;
        for (int i = 0; i < size; i++) bytes += from.get(i).byteSize();
        call.enter(CollectiveKind.ALLTOALLV, NO_ROOT, bytes, 0, null);
        try {
            incoming.list(into).write(rank, from.get(rank), 0);
            selector.direct().allToAll(call, outgoing.list(from), incoming);
        } finally {
            leave();
        }
    }

    private void leave() {
        outgoing.clear();
        incoming.clear();
        call.leave();
    }

    void release() {
        call.release();
    }
}
