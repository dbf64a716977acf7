package dev.floe.engine.collective;

import dev.floe.engine.api.Reduction;
import java.lang.foreign.MemorySegment;

/** Algorithms for large data, in which the bytes that a rank moves do not grow with the number of steps. */
final class BandwidthAlgorithms implements Algorithms {
    // Reductions go in rounds of this much for each rank, which bounds their scratch memory and keeps it in the cache.
    private static final long PIECE_BYTES = 256 * 1024;

    private final RankBlocks pieces;

    BandwidthAlgorithms(int ranks) {
        pieces = new RankBlocks(ranks);
    }

    /** A scatter, and then a ring in which the root, which has everything, receives nothing. */
    @Override
    public void broadcast(CollectiveCall call, int root, MemorySegment data) {
        pieces.cut(data, 0, data.byteSize(), 1);
        if (call.rank == root) sendToEach(call, pieces);
        else call.receive(root, pieces, call.rank);
        int next = call.neighbour(1);
        int previous = call.neighbour(-1);
        for (int step = 0; step < call.size - 1; step++) {
            int going = call.neighbour(-step);
            int coming = call.neighbour(-step - 1);
            if (call.rank == root) call.send(next, pieces, going);
            else if (next == root) call.receive(previous, pieces, coming);
            else call.exchange(next, pieces, going, previous, pieces, coming);
        }
        pieces.clear();
    }

    @Override
    public void reduce(CollectiveCall call, int root, MemorySegment input, MemorySegment result, Reduction reduction) {
        long offset = 0;
        do {
            long length = cutRound(call, result, offset, input.byteSize(), reduction.elementSize());
            if (call.rank == root) {
                reduceScatter(call, input, result, pieces.offset(root), reduction);
                receiveFromEach(call, pieces);
            } else {
                long longest = pieces.length(0);
                MemorySegment scratch = call.scratch(3 * longest);
                reduceScatter(call, input, scratch, 2 * longest, reduction);
                call.send(root, scratch, 2 * longest, pieces.length(call.rank));
            }
            offset += length;
        } while (offset < input.byteSize());
        pieces.clear();
    }

    /** Each element is computed on one rank only, so all get the same bits. */
    @Override
    public void allreduce(CollectiveCall call, MemorySegment input, MemorySegment result, Reduction reduction) {
        long offset = 0;
        do {
            offset += cutRound(call, result, offset, input.byteSize(), reduction.elementSize());
            reduceScatter(call, input, result, pieces.offset(call.rank), reduction);
            allgather(call, pieces);
        } while (offset < input.byteSize());
        pieces.clear();
    }

    /** Cuts the next round's stretch of the result into pieces, and gives its length. */
    private long cutRound(CollectiveCall call, MemorySegment result, long offset, long end, long elementSize) {
        long elements = Math.min((end - offset) / elementSize, Math.max(1, PIECE_BYTES / elementSize) * call.size);
        pieces.cut(result, offset, elements, elementSize);
        return elements * elementSize;
    }

    /** Passes each piece around the ring, taking in every rank's input, until this rank's is whole in the target. */
    private void reduceScatter(
            CollectiveCall call, MemorySegment input, MemorySegment target, long targetOffset, Reduction reduction) {
        long longest = pieces.length(0);
        MemorySegment scratch = call.scratch(2 * longest);
        int next = call.neighbour(1);
        int previous = call.neighbour(-1);
        MemorySegment going = input;
        long goingOffset = pieces.offset(previous);
        long goingLength = pieces.length(previous);
        for (int step = 2; step <= call.size; step++) {
            int piece = call.neighbour(-step);
            long length = pieces.length(piece);
            long count = length / reduction.elementSize();
            boolean last = piece == call.rank;
            boolean direct = last && !target.equals(input);
            MemorySegment coming = direct ? target : scratch;
            long offset = direct ? targetOffset : step % 2 * longest;
            call.exchange(next, going, goingOffset, goingLength, previous, coming, offset, length);
            if (last && !direct) reduction.combine(target, targetOffset, coming, offset, count);
            else reduction.combine(coming, offset, input, pieces.offset(piece), count);
            going = coming;
            goingOffset = offset;
            goingLength = length;
        }
    }

    @Override
    public void gather(CollectiveCall call, int root, MemorySegment part, RankBlocks all) {
        if (call.rank == root) receiveFromEach(call, all);
        else call.send(root, part, 0, part.byteSize());
    }

    @Override
    public void scatter(CollectiveCall call, int root, RankBlocks all, MemorySegment part) {
        if (call.rank == root) sendToEach(call, all);
        else call.receive(root, part, 0, part.byteSize());
    }

    private static void sendToEach(CollectiveCall call, RankBlocks all) {
        for (int i = 1; i < call.size; i++) call.send(call.neighbour(i), all, call.neighbour(i));
    }

    private static void receiveFromEach(CollectiveCall call, RankBlocks all) {
        for (int i = 1; i < call.size; i++) call.receive(call.neighbour(i), all, call.neighbour(i));
    }

    /** A ring: each rank passes on the part that it received last. */
    @Override
    public void allgather(CollectiveCall call, RankBlocks all) {
        int next = call.neighbour(1);
        int previous = call.neighbour(-1);
        for (int step = 0; step < call.size - 1; step++) {
            call.exchange(next, all, call.neighbour(-step), previous, all, call.neighbour(-step - 1));
        }
    }

    /** In each step every rank sends to a different one, so no rank is swamped. */
    @Override
    public void allToAll(CollectiveCall call, RankBlocks outgoing, RankBlocks incoming) {
        for (int distance = 1; distance < call.size; distance++) {
            int to = call.neighbour(distance);
            int from = call.neighbour(-distance);
            call.exchange(to, outgoing, to, from, incoming, from);
        }
    }

    /** In each step the ranks whose numbers add up to the step swap their parts for each other. */
    @Override
    public void allToAllInPlace(CollectiveCall call, RankBlocks parts) {
        long bytes = parts.length(0);
        MemorySegment scratch = call.scratch(bytes);
        for (int step = 0; step < call.size; step++) {
            int partner = call.wrap(step - call.rank);
            if (partner == call.rank) continue;
            parts.read(partner, scratch, 0);
            call.exchange(partner, scratch, 0, bytes, partner, parts.segment(partner), parts.offset(partner), bytes);
        }
    }

    /** Each rank sends every other its part, and combines what comes. The input stays as it is. */
    static void reduceScatterPairwise(
            CollectiveCall call, MemorySegment input, MemorySegment result, Reduction reduction) {
        long bytes = result.byteSize();
        MemorySegment scratch = call.scratch(bytes);
        MemorySegment.copy(input, call.rank * bytes, result, 0, bytes);
        for (int distance = 1; distance < call.size; distance++) {
            int to = call.neighbour(distance);
            call.exchange(to, input, to * bytes, bytes, call.neighbour(-distance), scratch, 0, bytes);
            reduction.combine(result, 0, scratch, 0, bytes / reduction.elementSize());
        }
    }
}
