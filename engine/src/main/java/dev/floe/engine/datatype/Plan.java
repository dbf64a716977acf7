package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;

/**
 * How to copy a type's bytes between scattered {@code memory} and a {@code flat} buffer: a tree of runs, loops and
 * sequences, with all that is adjacent merged. Offsets count from the first byte that travels, so a plan can be shared
 * wherever its type is placed. It keeps no position, but finds one by division and bisection.
 */
abstract sealed class Plan permits Run, Loop, Sequence {
    /** A plan whose first byte lies at an offset from a type's origin. */
    record Placed(long offset, Plan plan) {}

    final long size;
    final long low;
    final long high;

    Plan(long size, long low, long high) {
        this.size = size;
        this.low = low;
        this.high = high;
    }

    /** Copies a part, which is not empty, of the one instance that lies {@code at} an offset in memory. */
    abstract void copy(
            MemorySegment memory,
            long at,
            MemorySegment flat,
            long flatAt,
            long position,
            long length,
            boolean packing,
            Copier copier);

    /**
     * Copies whole instances that lie at even strides on both sides. It may take one piece of all instances before the
     * next piece, which makes for long, simple loops; so when unpacking, only runs and rows of them may overlap.
     */
    abstract void copyEach(
            MemorySegment memory,
            long at,
            long stride,
            MemorySegment flat,
            long flatAt,
            long flatStride,
            int count,
            boolean packing,
            Copier copier);
}
