package dev.floe.engine.collective;

import dev.floe.engine.api.Reduction;
import dev.floe.engine.os.Raw;
import java.lang.foreign.MemorySegment;

/**
 * Algorithms that take about log2(ranks) steps, for data so small that the number of steps decides.
 *
 * <p>Those with a root use a binomial tree over the ranks' places after the root. The subtree at a place spans as many
 * places as the value of its lowest set bit, and its children lie at each smaller power of two from it.
 */
final class LatencyAlgorithms implements Algorithms {
    /** Dissemination: after each step a rank has heard, directly or not, from twice as many. */
    static void barrier(CollectiveCall call) {
        MemorySegment none = MemorySegment.NULL;
        for (int distance = 1; distance < call.size; distance *= 2) {
            call.exchange(call.neighbour(distance), none, 0, 0, call.neighbour(-distance), none, 0, 0);
        }
    }

    /** After each step a rank holds the combination of twice as many ranks up to itself. */
    static void scan(CollectiveCall call, MemorySegment input, MemorySegment result, Reduction reduction) {
        long bytes = input.byteSize();
        MemorySegment scratch = call.scratch(bytes);
        Raw.copy(input, 0, result, 0, bytes);
        for (int distance = 1; distance < call.size; distance *= 2) {
            int to = call.rank + distance;
            int from = call.rank - distance;
            if (from < 0) {
                if (to < call.size) call.send(to, result, 0, bytes);
                continue;
            }
            if (to < call.size) call.exchange(to, result, 0, bytes, from, scratch, 0, bytes);
            else call.receive(from, scratch, 0, bytes);
            reduction.combine(result, 0, scratch, 0, bytes / reduction.elementSize());
        }
    }

    /** How many places the subtree at a place has, itself included. */
    private static int subtree(CollectiveCall call, int place) {
        return place == 0 ? call.size : Math.min(Integer.lowestOneBit(place), call.size - place);
    }

    private static int parent(CollectiveCall call, int place) {
        return call.neighbour(-Integer.lowestOneBit(place));
    }

    @Override
    public void broadcast(CollectiveCall call, int root, MemorySegment data) {
        int place = call.neighbour(-root);
        if (place != 0) call.receive(parent(call, place), data, 0, data.byteSize());
        for (int child = Integer.highestOneBit(subtree(call, place) - 1); child > 0; child /= 2) {
            call.send(call.neighbour(child), data, 0, data.byteSize());
        }
    }

    @Override
    public void reduce(CollectiveCall call, int root, MemorySegment input, MemorySegment result, Reduction reduction) {
        int place = call.neighbour(-root);
        int span = subtree(call, place);
        long bytes = input.byteSize();
        if (span == 1) {
            call.send(parent(call, place), input, 0, bytes);
            return;
        }
        MemorySegment scratch = call.scratch(2 * bytes);
        MemorySegment.copy(input, 0, scratch, 0, bytes);
        for (int child = 1; child < span; child *= 2) {
            call.receive(call.neighbour(child), scratch, bytes, bytes);
            reduction.combine(scratch, 0, scratch, bytes, bytes / reduction.elementSize());
        }
        if (place == 0) MemorySegment.copy(scratch, 0, result, 0, bytes);
        else call.send(parent(call, place), scratch, 0, bytes);
    }

    /** Recursive doubling among a power of two of ranks, each of which first takes over at most one of the rest. */
    @Override
    public void allreduce(CollectiveCall call, MemorySegment input, MemorySegment result, Reduction reduction) {
        int core = Integer.highestOneBit(call.size);
        long bytes = input.byteSize();
        if (call.rank >= core) {
            call.send(call.rank - core, input, 0, bytes);
            call.receive(call.rank - core, result, 0, bytes);
            return;
        }
        long count = bytes / reduction.elementSize();
        MemorySegment scratch = call.scratch(bytes);
        call.copy(input, result, bytes);
        int guest = call.rank + core;
        if (guest < call.size) {
            call.receive(guest, scratch, 0, bytes);
            reduction.combine(result, 0, scratch, 0, count);
        }
        for (int bit = 1; bit < core; bit *= 2) {
            int partner = call.rank ^ bit;
            call.exchange(partner, result, 0, bytes, partner, scratch, 0, bytes);
            // Both put the lower rank's operand first, so that they get the same bits.
            if (call.rank < partner) {
                reduction.combine(result, 0, scratch, 0, count);
            } else {
                reduction.combine(scratch, 0, result, 0, count);
                call.copy(scratch, result, bytes);
            }
        }
        if (guest < call.size) call.send(guest, result, 0, bytes);
    }

    @Override
    public void gather(CollectiveCall call, int root, MemorySegment part, RankBlocks all) {
        int place = call.neighbour(-root);
        int span = subtree(call, place);
        long bytes = part.byteSize();
        MemorySegment scratch = call.scratch(span * bytes);
        for (int child = 1; child < span; child *= 2) {
            call.receive(call.neighbour(child), scratch, child * bytes, subtree(call, place + child) * bytes);
        }
        if (place == 0) {
            for (int i = 1; i < span; i++) all.write(call.neighbour(i), scratch, i * bytes);
        } else {
            MemorySegment.copy(part, 0, scratch, 0, bytes);
            call.send(parent(call, place), scratch, 0, span * bytes);
        }
    }

    @Override
    public void scatter(CollectiveCall call, int root, RankBlocks all, MemorySegment part) {
        int place = call.neighbour(-root);
        int span = subtree(call, place);
        long bytes = part.byteSize();
        MemorySegment scratch = call.scratch(span * bytes);
        if (place == 0) {
            for (int i = 1; i < span; i++) all.read(call.neighbour(i), scratch, i * bytes);
        } else {
            call.receive(parent(call, place), scratch, 0, span * bytes);
            MemorySegment.copy(scratch, 0, part, 0, bytes);
        }
        for (int child = Integer.highestOneBit(span - 1); child > 0; child /= 2) {
            call.send(call.neighbour(child), scratch, child * bytes, subtree(call, place + child) * bytes);
        }
    }

    /** Bruck's algorithm: a rank holds the parts from its own on, and doubles them in each step. */
    @Override
    public void allgather(CollectiveCall call, RankBlocks all) {
        MemorySegment scratch = call.scratch(all.length(0, call.size));
        all.read(call.rank, scratch, 0);
        long held = all.length(call.rank);
        for (int distance = 1; distance < call.size; distance *= 2) {
            int parts = Math.min(distance, call.size - distance);
            int from = call.neighbour(distance);
            long coming = all.length(from, parts);
            long going = all.length(call.rank, parts);
            call.exchange(call.neighbour(-distance), scratch, 0, going, from, scratch, held, coming);
            held += coming;
        }
        long offset = all.length(call.rank);
        for (int i = 1; i < call.size; i++) {
            all.write(call.neighbour(i), scratch, offset);
            offset += all.length(call.neighbour(i));
        }
    }

    /** Bruck's algorithm: the part in slot {@code i} must travel {@code i} ranks, and hops once for each set bit. */
    @Override
    public void allToAll(CollectiveCall call, RankBlocks outgoing, RankBlocks incoming) {
        long bytes = outgoing.length(0);
        long outbox = call.size * bytes;
        long inbox = outbox + call.size / 2 * bytes;
        MemorySegment scratch = call.scratch(2 * outbox);
        for (int i = 1; i < call.size; i++) outgoing.read(call.neighbour(i), scratch, i * bytes);
        for (int bit = 1; bit < call.size; bit *= 2) {
            long length = 0;
            for (int i = bit; i < call.size; i = (i + 1) | bit, length += bytes) {
                MemorySegment.copy(scratch, i * bytes, scratch, outbox + length, bytes);
            }
            call.exchange(call.neighbour(bit), scratch, outbox, length, call.neighbour(-bit), scratch, inbox, length);
            long offset = inbox;
            for (int i = bit; i < call.size; i = (i + 1) | bit, offset += bytes) {
                MemorySegment.copy(scratch, offset, scratch, i * bytes, bytes);
            }
        }
        for (int i = 1; i < call.size; i++) incoming.write(call.neighbour(-i), scratch, i * bytes);
    }

    @Override
    public void allToAllInPlace(CollectiveCall call, RankBlocks parts) {
        // Every part is copied aside before any is overwritten.
        allToAll(call, parts, parts);
    }
}
