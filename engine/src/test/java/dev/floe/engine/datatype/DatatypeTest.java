package dev.floe.engine.datatype;

import static dev.floe.engine.datatype.Datatype.BYTE;
import static dev.floe.engine.datatype.Datatype.DOUBLE;
import static dev.floe.engine.datatype.Datatype.INT;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.floe.engine.api.Payload;
import dev.floe.engine.datatype.Datatype.Field;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class DatatypeTest {
    private static final MemoryLayout PARTICLE = MemoryLayout.structLayout(
            JAVA_INT.withName("id"),
            MemoryLayout.paddingLayout(4),
            MemoryLayout.sequenceLayout(3, JAVA_DOUBLE).withName("position"),
            JAVA_BYTE.withName("kind"),
            MemoryLayout.paddingLayout(7));

    private static MemorySegment bytes(int count) {
        return MemorySegment.ofArray(new byte[count]);
    }

    private static void refused(ThrowingCallable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }

    @Test
    void aLayoutKeepsItsSizeAsTheExtentAndDropsItsPadding() {
        assertThat(Datatype.of(PARTICLE)).hasToString("struct(size 29, lower bound 0, extent 40)");
        assertThat(Datatype.of(MemoryLayout.structLayout(JAVA_BYTE, JAVA_LONG_UNALIGNED)))
                .hasToString("struct(size 9, lower bound 0, extent 9)");
        assertThat(Datatype.of(MemoryLayout.structLayout(MemoryLayout.paddingLayout(8), ADDRESS, JAVA_BYTE)))
                .hasToString("resized struct(size 9, lower bound 0, extent 17)");
        assertThat(Datatype.of(MemoryLayout.unionLayout(JAVA_INT, JAVA_DOUBLE)))
                .hasToString("union(size 8, lower bound 0, extent 8)");
    }

    @Test
    void aBadTypeNamesTheFieldItsOffsetAndTheSegment() {
        refused(
                () -> Datatype.of(PARTICLE).over(bytes(100), 4),
                "field [2].position[1] (double) takes 8 bytes at offset 96, but the segment has 100 bytes");
        refused(
                () -> Datatype.struct(new Field("id", 0, INT), new Field("next", -5, INT))
                        .over(bytes(8), 1),
                "field next (int) takes 4 bytes at offset -5, but the segment has 8 bytes");
        refused(
                () -> Datatype.indexed(new long[] {1, 2}, new long[] {0, 3}, INT)
                        .over(bytes(16), 1),
                "field #1[1] (int) takes 4 bytes at offset 16");
        refused(
                () -> INT.over(MemorySegment.ofAddress(5), 1),
                "the int takes 4 bytes at offset 0, but the segment has 0 bytes");
    }

    @Test
    void anOriginThatOverflowsDoesNotWrapIntoTheSegment() {
        Datatype far = Datatype.struct(new Field("far", Long.MIN_VALUE, INT));
        refused(() -> far.over(bytes(8), Long.MIN_VALUE, 1), "at offset -18446744073709551616");
    }

    @Test
    void badArgumentsAreRefused() {
        refused(() -> Datatype.vector(-1, 1, 1, INT), "The count is -1");
        refused(() -> Datatype.vector(1, -2, 1, INT), "The block length is -2");
        refused(() -> INT.over(bytes(4), -1), "The count is -1");
        refused(() -> new Field("x", 0, -3, INT), "The length of field x is -3");
        refused(() -> Datatype.indexed(new long[2], new long[1], INT), "one displacement for each block");
        refused(
                () -> Datatype.subarray(new long[] {4, 4}, new long[] {2, 3}, new long[] {0, 2}, INT),
                "Dimension 1 of the subarray has 4 elements, so it cannot hold 3 from index 2 on");
    }

    @Test
    void overflowIsRefusedByEveryFactory() {
        long huge = Long.MAX_VALUE / 2;
        String message = "does not fit in 64 bits";
        refused(() -> Datatype.contiguous(huge, INT), message);
        refused(() -> Datatype.vector(2, 1, huge, INT), message);
        refused(() -> Datatype.hvector(huge, 1, 0, INT), message);
        refused(() -> Datatype.indexed(new long[] {1}, new long[] {huge}, INT), message);
        refused(() -> Datatype.hindexed(new long[] {1, 1}, new long[] {-huge, huge}, INT), message);
        refused(() -> Datatype.struct(new Field("x", Long.MAX_VALUE, INT)), message);
        refused(() -> Datatype.subarray(new long[] {huge, 3}, new long[2], new long[2], BYTE), message);
        refused(() -> Datatype.resized(INT, huge, Long.MAX_VALUE), message);
        refused(() -> INT.over(bytes(4), huge), message);
    }

    @Test
    void nestingIsLimitedAndATypeThatDoublesAtEachLevelStaysSmall() {
        Datatype type = Datatype.vector(2, 1, 2, BYTE);
        for (int depth = 2; depth <= Datatype.MAX_DEPTH; depth++) {
            type = depth <= 38
                    ? Datatype.struct(new Field("a", 0, type), new Field("b", 1, BYTE), new Field("c", 0, type))
                    : Datatype.contiguous(1, type);
        }
        Datatype deepest = type;
        Payload payload = deepest.over(MemorySegment.ofArray(new byte[] {1, 2, 3}), 1);
        byte[] tail = new byte[5];
        payload.pack(payload.size() - 5, MemorySegment.ofArray(tail), 0, 5);

        assertThat(payload.size()).isEqualTo((3L << 37) - 1);
        assertThat(tail).containsExactly(1, 3, 2, 1, 3);
        refused(() -> Datatype.contiguous(1, deepest), "65 deep, and the limit is 64");
    }

    @Test
    void whatIsAdjacentOrRegularIsMerged() {
        Datatype pair = Datatype.struct(new Field("a", 0, INT), new Field("b", 4, INT));
        assertThat(Datatype.vector(5, 3, 3, pair).plan.plan()).isInstanceOf(Run.class);
        assertThat(Datatype.indexed(new long[] {1, 1, 0, 1}, new long[] {0, 4, 5, 8}, pair)
                        .plan
                        .plan())
                .isInstanceOf(Loop.class);
    }

    @Test
    void aRangeOutsideEitherSideMovesNothing() {
        byte[] memory = new byte[24];
        Payload payload = Datatype.vector(2, 1, 2, DOUBLE).over(MemorySegment.ofArray(memory), 1);

        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> payload.unpack(0, bytes(15).fill((byte) 1), 0, 16));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> payload.unpack(1, bytes(16).fill((byte) 1), 0, 16));
        assertThat(memory).containsOnly(0);
    }

    @Test
    void readOnlyAndClosedMemoryIsNotTouched() {
        Payload readOnly = INT.over(bytes(4).asReadOnly(), 1);
        assertThat(readOnly.isReadOnly()).isTrue();
        refused(() -> readOnly.unpack(0, bytes(4), 0, 4), "read-only");

        Payload closed;
        try (Arena arena = Arena.ofConfined()) {
            closed = Datatype.vector(2, 1, 2, INT).over(arena.allocate(12), 1);
        }
        assertThatIllegalStateException().isThrownBy(() -> closed.pack(0, bytes(8), 0, 8));
    }
}
