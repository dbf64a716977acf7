package dev.floe.engine.api;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.floe.engine.api.PrimitiveReduction.Operator;
import java.lang.foreign.MemorySegment;

/**
 * The arithmetic of the built-in reductions: {@code a} from offset {@code x} on is combined with {@code b} from
 * {@code y} on, for {@code n} bytes. Each operator has a loop of its own, and each access casts its segment, so that the
 * JIT can move all checks out of the loops whatever other segments the program uses.
 */
final class ReductionLoops {
    private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

    // The JIT does not optimise a loop that it has mostly seen run once or twice, so short operands keep out of them.
    private static final long SHORT_BYTES = 256;

    private ReductionLoops() {}

    /** Both segments must be native. */
    static void combine(Operator operator, Class<?> type, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (n <= SHORT_BYTES) few(operator, type, a, x, b, y, n);
        else if (operator.isBitwise()) bits(operator, a, x, b, y, n);
        else if (type == double.class) doubles(operator, a, x, b, y, n);
        else if (type == long.class) longs(operator, a, x, b, y, n);
        else if (type == int.class) ints(operator, a, x, b, y, n);
        else if (type == float.class) floats(operator, a, x, b, y, n);
        else if (type == short.class) shorts(operator, a, x, b, y, n);
        else if (type == char.class) chars(operator, a, x, b, y, n);
        else bytes(operator, a, x, b, y, n);
    }

    private static void few(
            Operator operator, Class<?> type, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (type == double.class) {
            for (long i = 0; i < n; i += 8) put(a, x + i, real(operator, getDouble(a, x + i), getDouble(b, y + i)));
        } else if (type == long.class) {
            for (long i = 0; i < n; i += 8) put(a, x + i, integer(operator, getLong(a, x + i), getLong(b, y + i)));
        } else if (type == int.class) {
            for (long i = 0; i < n; i += 4) put(a, x + i, (int) integer(operator, getInt(a, x + i), getInt(b, y + i)));
        } else if (type == float.class) {
            for (long i = 0; i < n; i += 4)
                put(a, x + i, (float) real(operator, getFloat(a, x + i), getFloat(b, y + i)));
        } else if (type == short.class) {
            for (long i = 0; i < n; i += 2)
                put(a, x + i, (short) integer(operator, getShort(a, x + i), getShort(b, y + i)));
        } else if (type == char.class) {
            for (long i = 0; i < n; i += 2)
                put(a, x + i, (char) integer(operator, getChar(a, x + i), getChar(b, y + i)));
        } else {
            for (long i = 0; i < n; i++) put(a, x + i, (byte) integer(operator, getByte(a, x + i), getByte(b, y + i)));
        }
    }

    /** A double is so much wider than a float that rounding this result again gives the float operation's. */
    private static double real(Operator operator, double a, double b) {
        if (operator == Operator.SUM) return a + b;
        if (operator == Operator.PRODUCT) return a * b;
        return operator == Operator.MIN ? Math.min(a, b) : Math.max(a, b);
    }

    private static long integer(Operator operator, long a, long b) {
        return switch (operator) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
        };
    }

    /** Bits do not care about the type, so they go by words, and then by the bytes that are left. */
    private static void bits(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        long words = n & -8;
        if (operator == Operator.AND) {
            for (long i = 0; i < words; i += 8) put(a, x + i, getLong(a, x + i) & getLong(b, y + i));
            for (long i = words; i < n; i++) put(a, x + i, (byte) (getByte(a, x + i) & getByte(b, y + i)));
        } else if (operator == Operator.OR) {
            for (long i = 0; i < words; i += 8) put(a, x + i, getLong(a, x + i) | getLong(b, y + i));
            for (long i = words; i < n; i++) put(a, x + i, (byte) (getByte(a, x + i) | getByte(b, y + i)));
        } else {
            for (long i = 0; i < words; i += 8) put(a, x + i, getLong(a, x + i) ^ getLong(b, y + i));
            for (long i = words; i < n; i++) put(a, x + i, (byte) (getByte(a, x + i) ^ getByte(b, y + i)));
        }
    }

    private static void doubles(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (operator == Operator.SUM) {
            for (long i = 0; i < n; i += 8) put(a, x + i, getDouble(a, x + i) + getDouble(b, y + i));
        } else if (operator == Operator.PRODUCT) {
            for (long i = 0; i < n; i += 8) put(a, x + i, getDouble(a, x + i) * getDouble(b, y + i));
        } else if (operator == Operator.MIN) {
            for (long i = 0; i < n; i += 8) put(a, x + i, Math.min(getDouble(a, x + i), getDouble(b, y + i)));
        } else {
            for (long i = 0; i < n; i += 8) put(a, x + i, Math.max(getDouble(a, x + i), getDouble(b, y + i)));
        }
    }

    private static void longs(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (operator == Operator.SUM) {
            for (long i = 0; i < n; i += 8) put(a, x + i, getLong(a, x + i) + getLong(b, y + i));
        } else if (operator == Operator.PRODUCT) {
            for (long i = 0; i < n; i += 8) put(a, x + i, getLong(a, x + i) * getLong(b, y + i));
        } else if (operator == Operator.MIN) {
            for (long i = 0; i < n; i += 8) put(a, x + i, Math.min(getLong(a, x + i), getLong(b, y + i)));
        } else {
            for (long i = 0; i < n; i += 8) put(a, x + i, Math.max(getLong(a, x + i), getLong(b, y + i)));
        }
    }

    private static void ints(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (operator == Operator.SUM) {
            for (long i = 0; i < n; i += 4) put(a, x + i, getInt(a, x + i) + getInt(b, y + i));
        } else if (operator == Operator.PRODUCT) {
            for (long i = 0; i < n; i += 4) put(a, x + i, getInt(a, x + i) * getInt(b, y + i));
        } else if (operator == Operator.MIN) {
            for (long i = 0; i < n; i += 4) put(a, x + i, Math.min(getInt(a, x + i), getInt(b, y + i)));
        } else {
            for (long i = 0; i < n; i += 4) put(a, x + i, Math.max(getInt(a, x + i), getInt(b, y + i)));
        }
    }

    private static void floats(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (operator == Operator.SUM) {
            for (long i = 0; i < n; i += 4) put(a, x + i, getFloat(a, x + i) + getFloat(b, y + i));
        } else if (operator == Operator.PRODUCT) {
            for (long i = 0; i < n; i += 4) put(a, x + i, getFloat(a, x + i) * getFloat(b, y + i));
        } else if (operator == Operator.MIN) {
            for (long i = 0; i < n; i += 4) put(a, x + i, Math.min(getFloat(a, x + i), getFloat(b, y + i)));
        } else {
            for (long i = 0; i < n; i += 4) put(a, x + i, Math.max(getFloat(a, x + i), getFloat(b, y + i)));
        }
    }

    private static void shorts(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (operator == Operator.SUM) {
            for (long i = 0; i < n; i += 2) put(a, x + i, (short) (getShort(a, x + i) + getShort(b, y + i)));
        } else if (operator == Operator.PRODUCT) {
            for (long i = 0; i < n; i += 2) put(a, x + i, (short) (getShort(a, x + i) * getShort(b, y + i)));
        } else if (operator == Operator.MIN) {
            for (long i = 0; i < n; i += 2) put(a, x + i, (short) Math.min(getShort(a, x + i), getShort(b, y + i)));
        } else {
            for (long i = 0; i < n; i += 2) put(a, x + i, (short) Math.max(getShort(a, x + i), getShort(b, y + i)));
        }
    }

    private static void chars(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (operator == Operator.SUM) {
            for (long i = 0; i < n; i += 2) put(a, x + i, (char) (getChar(a, x + i) + getChar(b, y + i)));
        } else if (operator == Operator.PRODUCT) {
            for (long i = 0; i < n; i += 2) put(a, x + i, (char) (getChar(a, x + i) * getChar(b, y + i)));
        } else if (operator == Operator.MIN) {
            for (long i = 0; i < n; i += 2) put(a, x + i, (char) Math.min(getChar(a, x + i), getChar(b, y + i)));
        } else {
            for (long i = 0; i < n; i += 2) put(a, x + i, (char) Math.max(getChar(a, x + i), getChar(b, y + i)));
        }
    }

    private static void bytes(Operator operator, MemorySegment a, long x, MemorySegment b, long y, long n) {
        if (operator == Operator.SUM) {
            for (long i = 0; i < n; i++) put(a, x + i, (byte) (getByte(a, x + i) + getByte(b, y + i)));
        } else if (operator == Operator.PRODUCT) {
            for (long i = 0; i < n; i++) put(a, x + i, (byte) (getByte(a, x + i) * getByte(b, y + i)));
        } else if (operator == Operator.MIN) {
            for (long i = 0; i < n; i++) put(a, x + i, (byte) Math.min(getByte(a, x + i), getByte(b, y + i)));
        } else {
            for (long i = 0; i < n; i++) put(a, x + i, (byte) Math.max(getByte(a, x + i), getByte(b, y + i)));
        }
    }

    private static double getDouble(MemorySegment segment, long offset) {
        return NATIVE.cast(segment).get(JAVA_DOUBLE_UNALIGNED, offset);
    }

    private static long getLong(MemorySegment segment, long offset) {
        return NATIVE.cast(segment).get(JAVA_LONG_UNALIGNED, offset);
    }

    private static int getInt(MemorySegment segment, long offset) {
        return NATIVE.cast(segment).get(JAVA_INT_UNALIGNED, offset);
    }

    private static float getFloat(MemorySegment segment, long offset) {
        return NATIVE.cast(segment).get(JAVA_FLOAT_UNALIGNED, offset);
    }

    private static short getShort(MemorySegment segment, long offset) {
        return NATIVE.cast(segment).get(JAVA_SHORT_UNALIGNED, offset);
    }

    private static char getChar(MemorySegment segment, long offset) {
        return NATIVE.cast(segment).get(JAVA_CHAR_UNALIGNED, offset);
    }

    private static byte getByte(MemorySegment segment, long offset) {
        return NATIVE.cast(segment).get(JAVA_BYTE, offset);
    }

    private static void put(MemorySegment segment, long offset, double value) {
        NATIVE.cast(segment).set(JAVA_DOUBLE_UNALIGNED, offset, value);
    }

    private static void put(MemorySegment segment, long offset, long value) {
        NATIVE.cast(segment).set(JAVA_LONG_UNALIGNED, offset, value);
    }

    private static void put(MemorySegment segment, long offset, int value) {
        NATIVE.cast(segment).set(JAVA_INT_UNALIGNED, offset, value);
    }

    private static void put(MemorySegment segment, long offset, float value) {
        NATIVE.cast(segment).set(JAVA_FLOAT_UNALIGNED, offset, value);
    }

    private static void put(MemorySegment segment, long offset, short value) {
        NATIVE.cast(segment).set(JAVA_SHORT_UNALIGNED, offset, value);
    }

    private static void put(MemorySegment segment, long offset, char value) {
        NATIVE.cast(segment).set(JAVA_CHAR_UNALIGNED, offset, value);
    }

    private static void put(MemorySegment segment, long offset, byte value) {
        NATIVE.cast(segment).set(JAVA_BYTE, offset, value);
    }
}
