package dev.floe.engine.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.floe.engine.api.Payload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The loops that take over when a pattern is hot. */
class FixedLoopTest {
    private static final int ROWS = 2;

    private final Random random = new Random(1);

    @Test
    void everyBlockSizeIsCopiedInOrderAtAnyStride() {
        for (int size = 1; size <= 100; size++) {
            for (int step : new int[] {size + 1, -size - 3, size / 2}) check(size, size, step, 5, 30);
        }
    }

    @Test
    void halvedBlocksAreWholeAcrossBatches() {
        for (int size : new int[] {49, 65, 96, 127, 128}) check(size, 128, 256, 600);
        for (int size : new int[] {49, 64, 95}) check(size, size, -200, 600);
    }

    private void check(int size, int fromStep, int toStep, int... counts) {
        int middle = 256 * counts[counts.length - 1] + 1000;
        byte[] source = new byte[middle];
        random.nextBytes(source);
        MemorySegment from = MemorySegment.ofArray(source);
        MemorySegment to = Arena.ofAuto().allocate(2L * middle);
        FixedLoop loop = FixedLoop.of(from, to, size, fromStep, toStep);
        for (int count : counts) {
            byte[] expected = to.toArray(JAVA_BYTE);
            for (int row = 0; row < ROWS; row++) {
                for (int i = 0; i < count; i++) {
                    System.arraycopy(
                            source, 3 + row * 501 + i * fromStep, expected, middle - row * 7 + i * toStep, size);
                }
            }

            loop.copy(from, 3, 501, to, middle, -7, ROWS, count);

            assertThat(to.mismatch(MemorySegment.ofArray(expected)))
                    .as("%d of %d every %d", count, size, toStep)
                    .isEqualTo(-1);
        }
    }

    @Test
    void aLoopStopsAtTheEndOfEitherSegment() {
        MemorySegment roomy = MemorySegment.ofArray(new byte[10_000]);
        for (int size : new int[] {1, 3, 7, 8, 40, 64, 200}) {
            FixedLoop loop = FixedLoop.of(roomy, roomy, size, size, size);
            MemorySegment tight = MemorySegment.ofArray(new byte[30 * size]).asSlice(0, 30L * size - 1);
            assertThatIndexOutOfBoundsException().isThrownBy(() -> loop.copy(tight, 0, 0, roomy, 0, 0, 1, 30));
            assertThatIndexOutOfBoundsException().isThrownBy(() -> loop.copy(roomy, 0, 0, tight, 0, 0, 1, 30));
        }
    }

    @Test
    void aTypeGivesTheSameBytesBeforeAndAfterItIsHot() {
        int count = 1 << 16;
        byte[] memory = new byte[3 * count];
        random.nextBytes(memory);
        byte[] expected = new byte[count];
        for (int i = 0; i < count; i++) expected[i] = memory[3 * i];
        Payload payload = Datatype.vector(count, 1, 3, Datatype.BYTE).over(MemorySegment.ofArray(memory), 1);

        for (long copied = 0; copied <= Copier.HOT_BLOCKS + count; copied += count) {
            byte[] packed = new byte[count];
            payload.pack(0, MemorySegment.ofArray(packed), 0, count);
            assertThat(packed).isEqualTo(expected);
        }
    }
}
