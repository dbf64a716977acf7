package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Objects;

/** Views parts of primitive arrays as segments. */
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
}
