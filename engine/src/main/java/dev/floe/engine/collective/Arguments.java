package dev.floe.engine.collective;

import dev.floe.engine.api.Reduction;
import dev.floe.engine.text.Text;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** What one rank can check alone, before it sends anything. A refused call does not count as a collective. */
final class Arguments {

    private Arguments() {}

    static void root(int root, int ranks) {
        if (root < 0 || root >= ranks) {
            throw new IllegalArgumentException(
                    "There is no root " + root + ": the group's ranks are 0 to " + (ranks - 1) + ".");
        }
    }

    static void writable(MemorySegment result) {
        if (result.isReadOnly()) {
            throw new IllegalArgumentException("A collective cannot put its result in a read-only segment.");
        }
    }

    static void elements(MemorySegment input, Reduction reduction) {
        type(input, reduction);
        long elementSize = reduction.elementSize();
        if (elementSize <= 0 || input.byteSize() % elementSize != 0) {
            throw new IllegalArgumentException("The input has " + bytes(input) + ", which is no whole number of the "
                    + elementSize + "-byte elements of " + reduction.name() + ".");
        }
    }

    /** A built-in reduction refuses an array of another type, also when it is to combine no elements. */
    private static void type(MemorySegment data, Reduction reduction) {
        if (!data.isNative() && reduction.getClass().getPackageName().equals(Reduction.class.getPackageName()))
            reduction.combine(data, 0, data, 0, 0);
    }

    static void result(MemorySegment input, MemorySegment result, Reduction reduction) {
        result(input, result);
        type(result, reduction);
    }

    /** A result is as large as its input, and is either the same memory or apart from it. */
    static void result(MemorySegment input, MemorySegment result) {
        writable(result);
        if (result.byteSize() != input.byteSize()) {
            throw new IllegalArgumentException("The input has " + bytes(input) + " but the result has " + bytes(result)
                    + ". They must be equally large.");
        }
        if (!input.equals(result) && overlap(input, result)) {
            throw new IllegalArgumentException(
                    "The input and the result overlap in part. Pass the same segment for both, or separate ones.");
        }
    }

    static void whole(MemorySegment all, MemorySegment part, int ranks) {
        if (all.byteSize() / ranks != part.byteSize() || all.byteSize() % ranks != 0) {
            throw new IllegalArgumentException(
                    "The segment for all parts has " + bytes(all) + ", but must hold exactly "
                            + Text.count(ranks, "part") + " of " + bytes(part) + ", one for each rank.");
        }
    }

    static void divisible(MemorySegment all, int ranks) {
        if (all.byteSize() % ranks != 0) {
            throw new IllegalArgumentException(
                    "A segment of " + bytes(all) + " cannot be cut into " + ranks + " equal parts, one for each rank.");
        }
    }

    /** Checks a list that has a segment for each rank, of which this rank's must match {@code own}. */
    static void list(List<MemorySegment> all, int ranks, int rank, MemorySegment own) {
        count(all, ranks);
        if (all.get(rank).byteSize() != own.byteSize()) {
            throw new IllegalArgumentException("The list gives rank " + rank + " a segment of " + bytes(all.get(rank))
                    + ", but its part has " + bytes(own) + ".");
        }
    }

    static void count(List<MemorySegment> all, int ranks) {
        if (all.size() != ranks) {
            throw new IllegalArgumentException("The list has " + Text.count(all.size(), "segment")
                    + ", but needs one for each rank, and the group has " + ranks + ".");
        }
    }

    static void writable(List<MemorySegment> results) {
        for (int i = 0; i < results.size(); i++) writable(results.get(i));
    }

    static void apart(MemorySegment input, MemorySegment result) {
        if (overlap(input, result))
            throw new IllegalArgumentException("The input and the result overlap. Pass separate ones.");
    }

    /** Catches the likely mistake, one list for both directions; comparing all pairs would cost too much. */
    static void apart(List<MemorySegment> outgoing, List<MemorySegment> incoming, int rank) {
        for (int i = 0; i < outgoing.size(); i++) {
            if (i != rank && overlap(outgoing.get(i), incoming.get(i))) {
                throw new IllegalArgumentException(
                        "The outgoing and the incoming segment for rank " + i + " overlap. Pass separate ones.");
            }
        }
    }

    private static boolean overlap(MemorySegment one, MemorySegment other) {
        return one.byteSize() > 0
                && other.byteSize() > 0
                && one.asOverlappingSlice(other).isPresent();
    }

    private static String bytes(MemorySegment segment) {
        return Text.count(segment.byteSize(), "byte");
    }
}
