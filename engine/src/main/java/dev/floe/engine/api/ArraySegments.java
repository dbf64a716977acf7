package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Objects;

/** Views parts of primitive arrays as segments, and checks what array lies under a segment. */
final class ArraySegments {
    private ArraySegments() {}

    static MemorySegment of(Object array, int offset, int length) {
        MemorySegment whole = switch (array) {
            case byte[] values -> MemorySegment.ofArray(values);
            case short[] values -> MemorySegment.ofArray(values);
            case char[] values -> MemorySegment.ofArray(values);
            case int[] values -> MemorySegment.ofArray(values);
            case long[] values -> MemorySegment.ofArray(values);
            case float[] values -> MemorySegment.ofArray(values);
            case double[] values -> MemorySegment.ofArray(values);
            default ->
                throw new IllegalArgumentException("A " + array.getClass().getSimpleName()
                        + " cannot be a buffer. Pass an array of numbers with one dimension.");
        };
        Objects.checkFromIndexSize(offset, length, Array.getLength(array));
        long elementBytes = whole.maxByteAlignment();
        return whole.asSlice(offset * elementBytes, length * elementBytes);
    }

    /** Refuses an array of another type than a reduction's. Bytes and native memory may hold anything. */
    static void requireElements(MemorySegment segment, Class<?> type, long elementBytes, String reduction) {
        if (segment.isNative()) return;
        Object array = segment.heapBase().orElse(null);
        if (array == null) requireWidth(segment, elementBytes, reduction);
        if (array == null || array instanceof byte[] || array.getClass().componentType() == type) return;
        throw new IllegalArgumentException(
                "The " + reduction + " cannot work on an array of "
                        + array.getClass().componentType()
                        + "s. Give the reduction the array's own layout, or keep untyped data in a byte[] or in native memory.");
    }

    // A read-only segment hides its array. Only the width of its elements shows, as the most that it can be aligned.
    private static void requireWidth(MemorySegment segment, long elementBytes, String reduction) {
        long toAligned = -segment.address() & (Long.BYTES - 1);
        if (toAligned > segment.byteSize()) return;
        long width = segment.asSlice(toAligned).maxByteAlignment();
        if (width == 1 || width == elementBytes) return;
        throw new IllegalArgumentException("The " + reduction + " cannot work on an array of " + width
                + "-byte elements. Give the reduction the array's own layout.");
    }
}
