package dev.floe.engine.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Payload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The loops that take over when a pattern is hot. */
class FixedLoopTest {
    private static final int MIDDLE = 1000;
    private static final int BLOCKS = 5;

    private final Random random = new Random(1);

    @Test
    void everyBlockSizeIsCopiedInOrderAtAnyStride() {
        byte[] source = new byte[2 * MIDDLE];
        random.nextBytes(source);
        for (int size = 1; size <= 100; size++) {
            for (int step : new int[] {size + 1, -size - 3, size / 2}) {
                byte[] expected = new byte[2 * MIDDLE];
                for (int i = 0; i < BLOCKS; i++)
                    System.arraycopy(source, 3 + i * size, expected, MIDDLE + i * step, size);
                MemorySegment from = MemorySegment.ofArray(source);
                MemorySegment to = Arena.ofAuto().allocate(expected.length);

                FixedLoop.of(from, to, size, size, step).copy(from, 3, to, MIDDLE, BLOCKS);

                assertThat(to.toArray(JAVA_BYTE)).as("%d every %d", size, step).isEqualTo(expected);
            }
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
