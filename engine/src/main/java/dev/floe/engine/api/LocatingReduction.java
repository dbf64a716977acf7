package dev.floe.engine.api;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;

/** Keeps the least or the greatest of pairs of a value and its location. */
record LocatingReduction(Class<?> type, long width, boolean keepsGreatest, String name) implements Reduction {
    private static final List<LocatingReduction> ALL = Stream.of(
                    JAVA_INT_UNALIGNED, JAVA_LONG_UNALIGNED, JAVA_FLOAT_UNALIGNED, JAVA_DOUBLE_UNALIGNED)
            .flatMap(type -> Stream.of(false, true)
                    .map(greatest -> new LocatingReduction(
                            type.carrier(),
                            type.byteSize(),
                            greatest,
                            (greatest ? "max" : "min") + " with location of " + type.carrier() + "s")))
            .toList();

    static Reduction of(ValueLayout type, boolean keepsGreatest) {
        for (int i = 0; i < ALL.size() && type.order() == ByteOrder.nativeOrder(); i++) {
            if (ALL.get(i).type == type.carrier() && ALL.get(i).keepsGreatest == keepsGreatest) return ALL.get(i);
        }
        throw new IllegalArgumentException(
                "A reduction with a location takes int, long, float or double in the machine's byte order, not " + type
                        + ".");
    }

    @Override
    public long elementSize() {
        return 2 * width;
    }

    @Override
    public void combine(MemorySegment into, long intoOffset, MemorySegment from, long fromOffset, long count) {
        ArraySegments.requireElements(into, type, width, name);
        ArraySegments.requireElements(from, type, width, name);
        for (long done = 0; done < count * elementSize(); done += elementSize()) {
            long held = intoOffset + done;
            long offered = fromOffset + done;
            int order = keepsGreatest ? compare(into, held, from, offered) : compare(from, offered, into, held);
            if (order == 0) order = compare(from, offered + width, into, held + width);
            if (order < 0) MemorySegment.copy(from, offered, into, held, elementSize());
        }
    }

    private int compare(MemorySegment one, long at, MemorySegment other, long otherAt) {
        if (type == int.class)
            return Integer.compare(one.get(JAVA_INT_UNALIGNED, at), other.get(JAVA_INT_UNALIGNED, otherAt));
        if (type == long.class)
            return Long.compare(one.get(JAVA_LONG_UNALIGNED, at), other.get(JAVA_LONG_UNALIGNED, otherAt));
        if (type == float.class)
            return Float.compare(one.get(JAVA_FLOAT_UNALIGNED, at), other.get(JAVA_FLOAT_UNALIGNED, otherAt));
        return Double.compare(one.get(JAVA_DOUBLE_UNALIGNED, at), other.get(JAVA_DOUBLE_UNALIGNED, otherAt));
    }
}
