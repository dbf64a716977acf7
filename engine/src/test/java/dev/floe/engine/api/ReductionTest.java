package dev.floe.engine.api;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReductionTest {
    private static final List<ValueLayout> INTEGERS =
            List.of(JAVA_BYTE, JAVA_CHAR_UNALIGNED, JAVA_SHORT_UNALIGNED, JAVA_INT_UNALIGNED, JAVA_LONG_UNALIGNED);
    private static final List<ValueLayout> REALS = List.of(JAVA_FLOAT_UNALIGNED, JAVA_DOUBLE_UNALIGNED);

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 4101})
    void everyOperatorOnEveryTypeMatchesJava(int count) {
        for (List<ValueLayout> types : List.of(INTEGERS, REALS)) {
            check(count, types, Reduction::sum, Long::sum);
            check(count, types, Reduction::product, (a, b) -> a * b);
            check(count, types, Reduction::min, Math::min);
            check(count, types, Reduction::max, Math::max);
        }
        check(count, INTEGERS, Reduction::and, (a, b) -> a & b);
        check(count, INTEGERS, Reduction::or, (a, b) -> a | b);
        check(count, INTEGERS, Reduction::xor, (a, b) -> a ^ b);
    }

    /** Combines at odd offsets, and looks one element further. */
    private static void check(
            int count,
            List<ValueLayout> types,
            Function<ValueLayout, Reduction> reduction,
            LongBinaryOperator operator) {
        Random random = new Random(1);
        for (ValueLayout type : types) {
            long size = type.byteSize();
            MemorySegment into = Arena.ofAuto().allocate(8L * (count + 2));
            MemorySegment from = Arena.ofAuto().allocate(into.byteSize());
            MemorySegment expected = MemorySegment.ofArray(new long[count + 2]);
            for (int i = 0; i <= count; i++) {
                // A product of zero and a negative number would be -0.0, which a long cannot stand for.
                long a = put(into, type, 1 + i * size, random.nextInt(-500, 500) | 1);
                long b = put(from, type, 3 + i * size, 2L * random.nextInt(1, 50));
                put(expected, type, 1 + i * size, i < count ? operator.applyAsLong(a, b) : a);
            }

            MemorySegment onHeap = MemorySegment.ofArray(into.toArray(JAVA_BYTE));

            reduction.apply(type).combine(into, 1, from, 3, count);
            reduction.apply(type).combine(onHeap, 1, from, 3, count);

            assertThat(onHeap.mismatch(into)).isEqualTo(-1);
            assertThat(into.mismatch(expected)).as(reduction.apply(type).name()).isEqualTo(-1);
        }
    }

    /** Stores a number, and gives what it has become in the type. */
    private static long put(MemorySegment segment, ValueLayout type, long offset, long value) {
        switch (type) {
            case ValueLayout.OfByte layout -> segment.set(layout, offset, (byte) value);
            case ValueLayout.OfChar layout -> segment.set(layout, offset, (char) value);
            case ValueLayout.OfShort layout -> segment.set(layout, offset, (short) value);
            case ValueLayout.OfInt layout -> segment.set(layout, offset, (int) value);
            default -> type.varHandle().set(segment, offset, value);
        }
        Object stored = type.varHandle().get(segment, offset);
        return stored instanceof Character character ? character : ((Number) stored).longValue();
    }

    @Test
    void booleansTakeOnlyTheBitwiseOperators() {
        byte[] flags = {0, 0, 1, 1};
        Reduction.or(JAVA_BOOLEAN)
                .combine(MemorySegment.ofArray(flags), 0, MemorySegment.ofArray(new byte[] {0, 1, 0, 1}), 0, 4);

        assertThat(flags).containsExactly(0, 1, 1, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Reduction.sum(JAVA_BOOLEAN))
                .withMessage("There is no 'sum' reduction of boolean. It takes numbers.");
    }

    @Test
    void whatHasNoMeaningIsRefused() {
        ByteOrder foreign =
                ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        assertThatIllegalArgumentException().isThrownBy(() -> Reduction.xor(JAVA_DOUBLE));
        assertThatIllegalArgumentException().isThrownBy(() -> Reduction.max(ADDRESS));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Reduction.sum(JAVA_INT.withOrder(foreign)))
                .withMessageContaining("byte order");
    }
}
