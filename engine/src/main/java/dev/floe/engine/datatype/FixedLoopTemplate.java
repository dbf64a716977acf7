package dev.floe.engine.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/**
 * The code that is loaded once for each {@link FixedLoop}. Every test of a constant vanishes when it is compiled.
 *
 * <p>Its form is what the JIT needs. It calls no helper, which a young profile might keep from being inlined. All words
 * of a block are read before any is written, so that they can move as vectors. The first word comes last: offsets that
 * are derived from one that has been checked keep their checks inside the loop, unless the stride is a power of two.
 */
final class FixedLoopTemplate extends FixedLoop {
    private static final Class<?> FROM = Templates.constant(MethodHandles.lookup(), 0, Class.class);
    private static final Class<?> TO = Templates.constant(MethodHandles.lookup(), 1, Class.class);
    private static final long SIZE = Templates.constant(MethodHandles.lookup(), 2, Long.class);
    private static final long FROM_STEP = Templates.constant(MethodHandles.lookup(), 3, Long.class);
    private static final long TO_STEP = Templates.constant(MethodHandles.lookup(), 4, Long.class);
    private static final ValueLayout.OfLong WORD = JAVA_LONG_UNALIGNED;
    // The offset of a block's last word, which may overlap the one before it.
    private static final long LAST = SIZE - (SIZE < 8 ? 4 : 8);

    @Override
    boolean serves(long size, long fromStep, long toStep) {
        return size == SIZE && fromStep == FROM_STEP && toStep == TO_STEP;
    }

    @Override
    void copy(
            MemorySegment anyFrom,
            long fromAt,
            long fromRowStep,
            MemorySegment anyTo,
            long toAt,
            long toRowStep,
            int rows,
            int count) {
        MemorySegment from = (MemorySegment) FROM.cast(anyFrom);
        MemorySegment to = (MemorySegment) TO.cast(anyTo);
        // With a known bound, the JIT needs no outer loop against overflow, and longer blocks become vectors.
        int blocks = Objects.checkIndex(count, Copier.MAX_BLOCKS + 1);
        for (int row = 0; row < rows; row++, fromAt += fromRowStep, toAt += toRowStep) {
            for (int i = 0; i < blocks; i++) {
                long source = fromAt + i * FROM_STEP;
                long target = toAt + i * TO_STEP;
                if (SIZE > 64) {
                    MemorySegment.copy(from, JAVA_BYTE, source, to, JAVA_BYTE, target, SIZE);
                } else if (SIZE >= 8) {
                    long w7 = LAST > 0 ? from.get(WORD, source + LAST) : 0;
                    long w6 = LAST > 48 ? from.get(WORD, source + 48) : 0;
                    long w5 = LAST > 40 ? from.get(WORD, source + 40) : 0;
                    long w4 = LAST > 32 ? from.get(WORD, source + 32) : 0;
                    long w3 = LAST > 24 ? from.get(WORD, source + 24) : 0;
                    long w2 = LAST > 16 ? from.get(WORD, source + 16) : 0;
                    long w1 = LAST > 8 ? from.get(WORD, source + 8) : 0;
                    long w0 = from.get(WORD, source);
                    if (LAST > 0) to.set(WORD, target + LAST, w7);
                    if (LAST > 48) to.set(WORD, target + 48, w6);
                    if (LAST > 40) to.set(WORD, target + 40, w5);
                    if (LAST > 32) to.set(WORD, target + 32, w4);
                    if (LAST > 24) to.set(WORD, target + 24, w3);
                    if (LAST > 16) to.set(WORD, target + 16, w2);
                    if (LAST > 8) to.set(WORD, target + 8, w1);
                    to.set(WORD, target, w0);
                } else if (SIZE >= 4) {
                    if (LAST > 0)
                        to.set(JAVA_INT_UNALIGNED, target + LAST, from.get(JAVA_INT_UNALIGNED, source + LAST));
                    to.set(JAVA_INT_UNALIGNED, target, from.get(JAVA_INT_UNALIGNED, source));
                } else {
                    if (SIZE != 2) to.set(JAVA_BYTE, target + (SIZE - 1), from.get(JAVA_BYTE, source + (SIZE - 1)));
                    if (SIZE > 1) to.set(JAVA_SHORT_UNALIGNED, target, from.get(JAVA_SHORT_UNALIGNED, source));
                }
            }
        }
    }
}
