package dev.floe.engine.api;

import dev.floe.engine.api.PrimitiveReduction.Operator;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * How {@link Group#reduce} and {@link Group#allreduce} combine elements. To write your own, implement this with an
 * operation that is associative, commutative and gives the same result on every rank.
 *
 * <p>The built-in reductions take any primitive layout in the machine's byte order, such as
 * {@link ValueLayout#JAVA_DOUBLE}, at any alignment. They compute as Java's operators and {@link Math} do, and are safe
 * on any thread. Asking for one allocates nothing. Those that compute with numbers refuse an array of another type than
 * theirs, unless it is a {@code byte[]}.
 */
public interface Reduction {
    /** Adds numbers. */
    static Reduction sum(ValueLayout type) {
        return PrimitiveReduction.of(Operator.SUM, type);
    }

    /** Multiplies numbers. */
    static Reduction product(ValueLayout type) {
        return PrimitiveReduction.of(Operator.PRODUCT, type);
    }

    /** Keeps the least number. */
    static Reduction min(ValueLayout type) {
        return PrimitiveReduction.of(Operator.MIN, type);
    }

    /** Keeps the greatest number. */
    static Reduction max(ValueLayout type) {
        return PrimitiveReduction.of(Operator.MAX, type);
    }

    /**
     * Keeps the least number and where it is. An element is a pair of numbers of this type, which is {@code int},
     * {@code long}, {@code float} or {@code double}: the value, and then a location such as its rank. Of equal values the
     * lower location stays. Values are ordered as by {@link Double#compare}.
     */
    static Reduction minWithLocation(ValueLayout type) {
        return LocatingReduction.of(type, false);
    }

    /** As {@link #minWithLocation}, for the greatest number. */
    static Reduction maxWithLocation(ValueLayout type) {
        return LocatingReduction.of(type, true);
    }

    /** The bitwise AND of integers or booleans. */
    static Reduction and(ValueLayout type) {
        return PrimitiveReduction.of(Operator.AND, type);
    }

    /** The bitwise OR of integers or booleans. */
    static Reduction or(ValueLayout type) {
        return PrimitiveReduction.of(Operator.OR, type);
    }

    /** The bitwise exclusive OR of integers or booleans. */
    static Reduction xor(ValueLayout type) {
        return PrimitiveReduction.of(Operator.XOR, type);
    }

    /** The size of one element in bytes. The engine never cuts an element in two. */
    long elementSize();

    /**
     * Replaces each of {@code count} elements of {@code into} with its combination with the same element of
     * {@code from}. It is called on the thread that is in the collective, and must not communicate, change {@code from}
     * or keep either segment. Offsets are in bytes; use unaligned layouts unless all your buffers are aligned.
     */
    void combine(MemorySegment into, long intoOffset, MemorySegment from, long fromOffset, long count);

    /** What errors call this reduction. Ranks whose names differ are told that they disagree. */
    default String name() {
        return "a custom reduction";
    }
}
