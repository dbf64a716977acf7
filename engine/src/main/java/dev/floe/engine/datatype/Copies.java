package dev.floe.engine.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * The innermost loops. A small block moves as a few words, of which the last may overlap the one before it; that is
 * several times faster than a call to a general copy. Each size has a method of its own, to be compiled on its own.
 */
final class Copies {
    private static final long LARGEST_BY_WORDS = 32;

    private Copies() {}

    static void block(MemorySegment from, long fromAt, MemorySegment to, long toAt, long size) {
        if (size == Long.BYTES) to.set(JAVA_LONG_UNALIGNED, toAt, from.get(JAVA_LONG_UNALIGNED, fromAt));
        else MemorySegment.copy(from, fromAt, to, toAt, size);
    }

    /** Copies {@code count} blocks of one size, in order. */
    static void strided(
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
        else if (size <= LARGEST_BY_WORDS) fourLongs(from, fromAt, fromStep, to, toAt, toStep, count, size);
        else blocks(from, fromAt, fromStep, to, toAt, toStep, count, size);
    }

    private static void bytes(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            to.set(JAVA_BYTE, toAt, from.get(JAVA_BYTE, fromAt));
        }
    }

    private static void shorts(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            to.set(JAVA_SHORT_UNALIGNED, toAt, from.get(JAVA_SHORT_UNALIGNED, fromAt));
        }
    }

    private static void ints(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            to.set(JAVA_INT_UNALIGNED, toAt, from.get(JAVA_INT_UNALIGNED, fromAt));
        }
    }

    private static void longs(
            MemorySegment from, long fromAt, long fromStep, MemorySegment to, long toAt, long toStep, int count) {
        for (int i = 0; i < count; i++, fromAt += fromStep, toAt += toStep) {
            to.set(JAVA_LONG_UNALIGNED, toAt, from.get(JAVA_LONG_UNALIGNED, fromAt));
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
            to.set(JAVA_SHORT_UNALIGNED, toAt, from.get(JAVA_SHORT_UNALIGNED, fromAt));
            to.set(JAVA_SHORT_UNALIGNED, toAt + last, from.get(JAVA_SHORT_UNALIGNED, fromAt + last));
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
            to.set(JAVA_INT_UNALIGNED, toAt, from.get(JAVA_INT_UNALIGNED, fromAt));
            to.set(JAVA_INT_UNALIGNED, toAt + last, from.get(JAVA_INT_UNALIGNED, fromAt + last));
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
            to.set(JAVA_LONG_UNALIGNED, toAt, from.get(JAVA_LONG_UNALIGNED, fromAt));
            to.set(JAVA_LONG_UNALIGNED, toAt + last, from.get(JAVA_LONG_UNALIGNED, fromAt + last));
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
            to.set(JAVA_LONG_UNALIGNED, toAt, from.get(JAVA_LONG_UNALIGNED, fromAt));
            to.set(JAVA_LONG_UNALIGNED, toAt + 8, from.get(JAVA_LONG_UNALIGNED, fromAt + 8));
            to.set(JAVA_LONG_UNALIGNED, toAt + last, from.get(JAVA_LONG_UNALIGNED, fromAt + last));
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
            to.set(JAVA_LONG_UNALIGNED, toAt, from.get(JAVA_LONG_UNALIGNED, fromAt));
            to.set(JAVA_LONG_UNALIGNED, toAt + 8, from.get(JAVA_LONG_UNALIGNED, fromAt + 8));
            to.set(JAVA_LONG_UNALIGNED, toAt + 16, from.get(JAVA_LONG_UNALIGNED, fromAt + 16));
            to.set(JAVA_LONG_UNALIGNED, toAt + last, from.get(JAVA_LONG_UNALIGNED, fromAt + last));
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
            MemorySegment.copy(from, fromAt, to, toAt, size);
        }
    }
}
