package dev.floe.engine.collective;

import dev.floe.engine.api.Reduction;
import java.lang.foreign.MemorySegment;

/**
 * One algorithm for each operation. Arguments have been checked. A rank's own
 * part is the caller's business: it is already in its place in {@code all}, or will be copied from there.
 */
interface Algorithms {
    void broadcast(CollectiveCall call, int root, MemorySegment data);

    /** The input and the result are one segment or do not overlap. There are at least two ranks. */
    void reduce(CollectiveCall call, int root, MemorySegment input, MemorySegment result, Reduction reduction);

    /** The input and the result are one segment or do not overlap. There are at least two ranks. */
    void allreduce(CollectiveCall call, MemorySegment input, MemorySegment result, Reduction reduction);

    void gather(CollectiveCall call, int root, MemorySegment part, RankBlocks all);

    void scatter(CollectiveCall call, int root, RankBlocks all, MemorySegment part);

    void allgather(CollectiveCall call, RankBlocks all);

    void allToAll(CollectiveCall call, RankBlocks outgoing, RankBlocks incoming);

    void allToAllInPlace(CollectiveCall call, RankBlocks parts);
}
