package dev.floe.engine.os;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * Memory by address, for the engine's own mappings. The one constant segment lets the JIT reduce each access to a plain
 * load or store. Callers keep the mapping alive and check every offset that came from outside.
 */
public final class Raw {
    /** All of memory: an offset in this segment is an address. */
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    // Casting to it keeps a call site fast in a program that uses heap segments as well.
    private static final Class<? extends MemorySegment> NATIVE = ALL.getClass();
    private static final long ADDRESS_BITS = (1L << 57) - 1;
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private Raw() {}

    /** The same address, in a form that shows the JIT its range: accesses at small offsets from it then need no checks. */
    public static long ranged(long address) {
        return address & ADDRESS_BITS;
    }

    /** Like {@link #ranged} for an address that is a multiple of 8, which also spares the checks of alignment. */
    public static long rangedWord(long address) {
        return address & (ADDRESS_BITS & -Long.BYTES);
    }

    public static long getLong(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    public static void putLong(long address, long value) {
        ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    public static int getInt(long address) {
        return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
    }

    public static void putInt(long address, int value) {
        ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
    }

    public static long getAcquire(long address) {
        return (long) LONG.getAcquire(ALL, address);
    }

    public static long getVolatile(long address) {
        return (long) LONG.getVolatile(ALL, address);
    }

    public static void putRelease(long address, long value) {
        LONG.setRelease(ALL, address, value);
    }

    public static void putOpaque(long address, long value) {
        LONG.setOpaque(ALL, address, value);
    }

    public static long getAndAdd(long address, long delta) {
        return (long) LONG.getAndAdd(ALL, address, delta);
    }

    public static long getAndSet(long address, long value) {
        return (long) LONG.getAndSet(ALL, address, value);
    }

    /** Copies from a segment, whose bounds and lifetime are checked. A single word takes a shorter path. */
    public static void copyFrom(MemorySegment source, long offset, long address, long length) {
        if (length == Long.BYTES && NATIVE.isInstance(source)) {
            putLong(address, NATIVE.cast(source).get(ValueLayout.JAVA_LONG_UNALIGNED, offset));
        } else {
            copy(source, offset, ALL, address, length);
        }
    }

    /** Copies to a segment, whose bounds and lifetime are checked. A single word takes a shorter path. */
    public static void copyTo(long address, MemorySegment target, long offset, long length) {
        if (length == Long.BYTES && NATIVE.isInstance(target)) {
            NATIVE.cast(target).set(ValueLayout.JAVA_LONG_UNALIGNED, offset, getLong(address));
        } else {
            copy(ALL, address, target, offset, length);
        }
    }

    /** Copies between segments, with their bounds and lifetimes checked. A single word takes a shorter path. */
    public static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long length) {
        if (length == Long.BYTES && NATIVE.isInstance(from) && NATIVE.isInstance(to)) {
            long word = NATIVE.cast(from).get(ValueLayout.JAVA_LONG_UNALIGNED, fromOffset);
            NATIVE.cast(to).set(ValueLayout.JAVA_LONG_UNALIGNED, toOffset, word);
        } else {
            MemorySegment.copy(from, fromOffset, to, toOffset, length);
        }
    }

    /** Rounds up to a multiple of a power of two. */
    public static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }
}
