package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;

/** A strided copy that is compiled for one pair of segment classes, one block size and one pair of strides. */
abstract class FixedLoop {
    static FixedLoop of(MemorySegment from, MemorySegment to, long size, long fromStep, long toStep) {
        return Templates.instantiate(
                FixedLoop.class, "FixedLoopTemplate", from.getClass(), to.getClass(), size, fromStep, toStep);
    }

    abstract boolean serves(long size, long fromStep, long toStep);

    abstract void copy(MemorySegment from, long fromAt, MemorySegment to, long toAt, int count);
}
