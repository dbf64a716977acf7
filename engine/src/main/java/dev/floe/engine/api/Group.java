package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Ranks that exchange messages and take part in collective operations together. Neither kind of traffic ever matches a
 * receive of the other kind, or of another group.
 *
 * <p><b>Agreement.</b> Every rank calls the same collectives in the same order, with the same root, sizes and
 * reduction. A rank that hears from one with another size or reduction throws a {@link FloeException}. Ranks that
 * disagree on the operation or the root never take each other's data; {@code floe why} explains their wait.
 *
 * <p><b>Buffers.</b> Any segment works, native or on the heap. All buffers are the caller's again when a collective
 * returns or throws, or when its request is done. After a failure, the contents of its results are undefined.
 *
 * <p><b>Non-blocking collectives</b> take their place in the order when they are started, and several may be pending. They
 * advance whenever the worker is driven. Their requests cannot be cancelled, but may be given a deadline. Ranks that pass
 * different sizes or reductions fail as {@link RequestException.Kind#MISMATCH}.
 *
 * <p><b>Threads.</b> As for {@link Messenger}, and even on a thread-safe worker only one thread at a time may be in a
 * collective of one group.
 */
public interface Group extends Messenger, AutoCloseable {
    /** Returns when every rank has called it. */
    void barrier();

    /** Copies the root's {@code data} into that of every other rank. */
    void broadcast(int root, MemorySegment data);

    /** Broadcasts elements of an array of any primitive type but {@code boolean}. */
    default void broadcast(int root, Object array, int offset, int length) {
        broadcast(root, ArraySegments.of(array, offset, length));
    }

    /**
     * Combines the ranks' inputs, element by element, into the root's {@code result}, which is as large as the input
     * and may be the same segment. The other ranks' {@code result} is ignored.
     */
    void reduce(int root, MemorySegment input, MemorySegment result, Reduction reduction);

    /** As {@link #reduce}, but every rank gets the result, and all get the same bits. */
    void allreduce(MemorySegment input, MemorySegment result, Reduction reduction);

    /** Replaces {@code data} with the combination of all ranks' data. */
    default void allreduce(MemorySegment data, Reduction reduction) {
        allreduce(data, data, reduction);
    }

    /** Replaces elements of an array of any primitive type but {@code boolean} with the combination of all ranks'. */
    default void allreduce(Object array, int offset, int length, Reduction reduction) {
        allreduce(ArraySegments.of(array, offset, length), reduction);
    }

    /** Gives the combination of one {@code double} from each rank. */
    default double allreduce(double value, Reduction reduction) {
        double[] data = {value};
        allreduce(MemorySegment.ofArray(data), reduction);
        return data[0];
    }

    /** Gives the combination of one {@code long} from each rank. */
    default long allreduce(long value, Reduction reduction) {
        long[] data = {value};
        allreduce(MemorySegment.ofArray(data), reduction);
        return data[0];
    }

    /** Starts a barrier. The request is done when every rank has started it. */
    Request ibarrier();

    /** Starts a {@linkplain #broadcast(int, MemorySegment) broadcast}. */
    Request ibroadcast(int root, MemorySegment data);

    /**
     * Starts an {@linkplain #allreduce(MemorySegment, MemorySegment, Reduction) allreduce}, which gives the same bits as the
     * blocking one. The reduction runs in the thread that drives the worker, and must not call Floe.
     */
    Request iallreduce(MemorySegment input, MemorySegment result, Reduction reduction);

    /** Gives each rank the combination of its own input and those of all lower ranks. The two segments may be the same. */
    void scan(MemorySegment input, MemorySegment result, Reduction reduction);

    /**
     * Combines the ranks' inputs, cuts the outcome into one equal part for each rank, and gives each its part. The result
     * must not overlap the input.
     */
    void reduceScatter(MemorySegment input, MemorySegment result, Reduction reduction);

    /**
     * Puts the ranks' equally large parts into the root's {@code all}, in rank order. The root's part may already lie
     * in its place. The other ranks' {@code all} is ignored.
     */
    void gather(int root, MemorySegment part, MemorySegment all);

    /** Gathers parts of any sizes: the root passes, for each rank, a segment exactly as large as that rank's part. */
    void gather(int root, MemorySegment part, List<MemorySegment> all);

    /** Hands out the root's {@code all} in equal parts, in rank order. The other ranks' {@code all} is ignored. */
    void scatter(int root, MemorySegment all, MemorySegment part);

    /** Scatters parts of any sizes: the root passes, for each rank, a segment exactly as large as that rank's part. */
    void scatter(int root, List<MemorySegment> all, MemorySegment part);

    /** Puts the ranks' equally large parts into every rank's {@code all}. A part may already lie in its place. */
    void allgather(MemorySegment part, MemorySegment all);

    /** As {@link #allgather(MemorySegment, MemorySegment)} for parts of any sizes, with a segment for each rank. */
    void allgather(MemorySegment part, List<MemorySegment> all);

    /**
     * Cuts both segments into one equal part for each rank. Part {@code j} of rank {@code i}'s {@code outgoing} becomes
     * part {@code i} of rank {@code j}'s {@code incoming}. The two may be the same segment.
     */
    void allToAll(MemorySegment outgoing, MemorySegment incoming);

    /**
     * Sends segment {@code j} of {@code outgoing} to rank {@code j}, and receives segment {@code j} of {@code incoming}
     * from it. The two ends of each transfer are equally large, and no incoming segment overlaps any other segment.
     */
    void allToAll(List<MemorySegment> outgoing, List<MemorySegment> incoming);

    /**
     * Makes a group of the ranks that pass the same colour, ordered by key and then by their rank here. This is a
     * collective, and only one thread of a process may split at a time.
     */
    Group split(int color, int key);

    /** Makes a group of the same ranks whose messages never meet this one's, as a library needs. It is a {@link #split}. */
    default Group duplicate() {
        return split(0, rank());
    }

    /**
     * Frees what this rank keeps for the group's collectives, without waiting for other ranks. Pending requests go on, and
     * groups that were split from it stay usable. Closing again is harmless, and closing the job closes all its groups.
     */
    @Override
    void close();
}
