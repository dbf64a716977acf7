package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;

/** A strided copy that is compiled for one pair of segment classes, one block size and one pair of strides. */
abstract class FixedLoop {
    static FixedLoop of(MemorySegment from, MemorySegment to, long size, long fromStep, long toStep) {
        if (HalvedLoop.suits(size, fromStep, toStep)) return new HalvedLoop(from, to, size, fromStep, toStep);
        return compiled(from, to, size, fromStep, toStep);
    }

    static FixedLoop compiled(MemorySegment from, MemorySegment to, long size, long fromStep, long toStep) {
        return Templates.instantiate(
                FixedLoop.class, "FixedLoopTemplate", from.getClass(), to.getClass(), size, fromStep, toStep);
    }

    abstract boolean serves(long size, long fromStep, long toStep);

    /** Copies {@code rows} rows of {@code count} blocks, in order. */
    abstract void copy(
            MemorySegment from,
            long fromAt,
            long fromRowStep,
            MemorySegment to,
            long toAt,
            long toRowStep,
            int rows,
            int count);
}
