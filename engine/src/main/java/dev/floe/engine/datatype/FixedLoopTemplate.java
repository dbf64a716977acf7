package dev.floe.engine.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The code that is loaded once for each {@link FixedLoop}. Every test of a constant vanishes when it is compiled. */
final class FixedLoopTemplate extends FixedLoop {
    private static final Class<?> FROM = Templates.constant(MethodHandles.lookup(), 0, Class.class);
    private static final Class<?> TO = Templates.constant(MethodHandles.lookup(), 1, Class.class);
    private static final long SIZE = Templates.constant(MethodHandles.lookup(), 2, Long.class);
    private static final long FROM_STEP = Templates.constant(MethodHandles.lookup(), 3, Long.class);
    private static final long TO_STEP = Templates.constant(MethodHandles.lookup(), 4, Long.class);
    private static final long VECTOR = 32;
    private static final long WIDTH = Math.min(Long.highestOneBit(SIZE), VECTOR);

    @Override
    boolean serves(long size, long fromStep, long toStep) {
        return size == SIZE && fromStep == FROM_STEP && toStep == TO_STEP;
    }

    @Override
    void copy(MemorySegment anyFrom, long fromAt, MemorySegment anyTo, long toAt, int count) {
        MemorySegment from = (MemorySegment) FROM.cast(anyFrom);
        MemorySegment to = (MemorySegment) TO.cast(anyTo);
        for (int i = 0; i < count; i++) {
            long source = fromAt + i * FROM_STEP;
            long target = toAt + i * TO_STEP;
            if (SIZE > 3 * VECTOR) {
                MemorySegment.copy(from, JAVA_BYTE, source, to, JAVA_BYTE, target, SIZE);
                continue;
            }
            if (SIZE > WIDTH) move(from, source, to, target);
            if (SIZE > 2 * WIDTH) move(from, source + WIDTH, to, target + WIDTH);
            move(from, source + (SIZE - WIDTH), to, target + (SIZE - WIDTH));
        }
    }

    /** Copies {@code WIDTH} bytes. It is in two parts, since the JIT would not inline so long a method. */
    private static void move(MemorySegment from, long source, MemorySegment to, long target) {
        if (WIDTH == 1) to.set(JAVA_BYTE, target, from.get(JAVA_BYTE, source));
        else if (WIDTH == Short.BYTES) to.set(JAVA_SHORT_UNALIGNED, target, from.get(JAVA_SHORT_UNALIGNED, source));
        else if (WIDTH == Integer.BYTES) to.set(JAVA_INT_UNALIGNED, target, from.get(JAVA_INT_UNALIGNED, source));
        else moveWords(from, source, to, target);
    }

    /** Reads all words before it writes any, so that they can move as one vector. */
    private static void moveWords(MemorySegment from, long source, MemorySegment to, long target) {
        long first = from.get(JAVA_LONG_UNALIGNED, source);
        long second = WIDTH > 8 ? from.get(JAVA_LONG_UNALIGNED, source + 8) : 0;
        long third = WIDTH > 16 ? from.get(JAVA_LONG_UNALIGNED, source + 16) : 0;
        long fourth = WIDTH > 16 ? from.get(JAVA_LONG_UNALIGNED, source + 24) : 0;
        to.set(JAVA_LONG_UNALIGNED, target, first);
        if (WIDTH > 8) to.set(JAVA_LONG_UNALIGNED, target + 8, second);
        if (WIDTH > 16) to.set(JAVA_LONG_UNALIGNED, target + 16, third);
        if (WIDTH > 16) to.set(JAVA_LONG_UNALIGNED, target + 24, fourth);
    }
}
