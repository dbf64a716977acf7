package dev.floe.engine.collective;

import dev.floe.engine.api.Reduction;
import dev.floe.engine.spi.Component;
import java.lang.foreign.MemorySegment;

/**
 * A component of the collective framework: one algorithm for each operation. Arguments have been checked. A rank's own
 * part is the caller's business: it is already in its place in {@code all}, or will be copied from there.
 */
interface Algorithms extends Component {
    void broadcast(Call call, int root, MemorySegment data);

    /** The input and the result are one segment or do not overlap. There are at least two ranks. */
    void reduce(Call call, int root, MemorySegment input, MemorySegment result, Reduction reduction);

    /** The input and the result are one segment or do not overlap. There are at least two ranks. */
    void allreduce(Call call, MemorySegment input, MemorySegment result, Reduction reduction);

    void gather(Call call, int root, MemorySegment part, Parts all);

    void scatter(Call call, int root, Parts all, MemorySegment part);

    void allgather(Call call, Parts all);

    void allToAll(Call call, Parts outgoing, Parts incoming);

    void allToAllInPlace(Call call, Parts parts);
}
