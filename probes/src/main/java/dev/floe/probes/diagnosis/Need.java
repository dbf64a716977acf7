package dev.floe.probes.diagnosis;

import java.util.BitSet;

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
}
