package dev.floe.probes.diagnosis;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Something that must happen before a wait can end: all of some ranks must act, or any one of them. */
record Need(BitSet ranks, boolean all) {
    static Need of(int rank) {
        BitSet one = new BitSet();
        one.set(rank);
        return allOf(one);
    }

    static Need allOf(BitSet ranks) {
        return new Need(ranks, true);
    }

    static Need anyOf(BitSet ranks) {
        return new Need(ranks, false);
    }

    // A set's own hash is the same for many of the single ranks.
    @Override
    public int hashCode() {
        return 31 * ranks.nextSetBit(0) + ranks.length() + ranks.cardinality();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Need need && all == need.all && ranks.equals(need.ranks);
    }
}
