package dev.floe.engine.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * The code that {@link Copier} loads once for each pair of segment classes; it is never used under this name. Each loop
 * casts its segments to tell the JIT their classes. A small block moves as a few words, of which the last may overlap
 * the one before it; that is several times faster than a call to a general copy.
 */
final class CopierTemplate extends Copier {
    private static final Class<? extends MemorySegment> FROM = segmentClass(0);
    private static final Class<? extends MemorySegment> TO = segmentClass(1);

    private static Class<? extends MemorySegment> segmentClass(int index) {
        Class<?> given = Templates.constant(MethodHandles.lookup(), index, Class.class);
        return given.asSubclass(MemorySegment.class);
    }

    @Override
    boolean serves(MemorySegment from, MemorySegment to) {
        return from.getClass() == FROM && to.getClass() == TO;
    }

    @Override
    void block(MemorySegment from, long fromAt, MemorySegment to, long toAt, long size) {
        if (size == Long.BYTES)
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt));
        else MemorySegment.copy(FROM.cast(from), fromAt, TO.cast(to), toAt, size);
    }

    @Override
    void anyStrided(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size) {
        if (size == Long.BYTES) longs(from, fromAt, fromStep, to, toAt, toStep, count);
        else if (size == Integer.BYTES) ints(from, fromAt, fromStep, to, toAt, toStep, count);
        else if (size == Short.BYTES) shorts(from, fromAt, fromStep, to, toAt, toStep, count);
        else if (size == 1) bytes(from, fromAt, fromStep, to, toAt, toStep, count);
        else if (size < Integer.BYTES) twoShorts(from, fromAt, fromStep, to, toAt, toStep, count, size);
        else if (size < Long.BYTES) twoInts(from, fromAt, fromStep, to, toAt, toStep, count, size);
        else if (size <= 2 * Long.BYTES) twoLongs(from, fromAt, fromStep, to, toAt, toStep, count, size);
        else if (size <= 3 * Long.BYTES) threeLongs(from, fromAt, fromStep, to, toAt, toStep, count, size);
        else if (size <= 4 * Long.BYTES) fourLongs(from, fromAt, fromStep, to, toAt, toStep, count, size);
        else blocks(from, fromAt, fromStep, to, toAt, toStep, count, size);
    }

    private static void bytes(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_BYTE, toAt, FROM.cast(from).get(JAVA_BYTE, fromAt));
        }
    }

    private static void shorts(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_SHORT_UNALIGNED, toAt, FROM.cast(from).get(JAVA_SHORT_UNALIGNED, fromAt));
        }
    }

    private static void ints(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_INT_UNALIGNED, toAt, FROM.cast(from).get(JAVA_INT_UNALIGNED, fromAt));
        }
    }

    private static void longs(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt));
        }
    }

    private static void twoShorts(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size) {
        long last = size - Short.BYTES;
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_SHORT_UNALIGNED, toAt, FROM.cast(from).get(JAVA_SHORT_UNALIGNED, fromAt));
            TO.cast(to)
                    .set(JAVA_SHORT_UNALIGNED, toAt + last, FROM.cast(from).get(JAVA_SHORT_UNALIGNED, fromAt + last));
        }
    }

    private static void twoInts(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size) {
        long last = size - Integer.BYTES;
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_INT_UNALIGNED, toAt, FROM.cast(from).get(JAVA_INT_UNALIGNED, fromAt));
            TO.cast(to).set(JAVA_INT_UNALIGNED, toAt + last, FROM.cast(from).get(JAVA_INT_UNALIGNED, fromAt + last));
        }
    }

    private static void twoLongs(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size) {
        long last = size - Long.BYTES;
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt));
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt + last, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt + last));
        }
    }

    private static void threeLongs(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size) {
        long last = size - Long.BYTES;
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt));
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt + 8, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt + 8));
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt + last, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt + last));
        }
    }

    private static void fourLongs(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size) {
        long last = size - Long.BYTES;
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt));
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt + 8, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt + 8));
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt + 16, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt + 16));
            TO.cast(to).set(JAVA_LONG_UNALIGNED, toAt + last, FROM.cast(from).get(JAVA_LONG_UNALIGNED, fromAt + last));
        }
    }

    private static void blocks(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            MemorySegment.copy(FROM.cast(from), fromAt, TO.cast(to), toAt, size);
        }
    }
}
