package dev.floe.engine.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.LonePeer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Frames of every shape, read in every way, across the ends of lines, runs and laps. */
class RingTest extends LonePeer implements RingReader.FastPathPeer {
    private static final int[] LENGTHS = {0, 1, 8, 8, 8, 16, 17, 48, 49, 128};

    private final ArrayDeque<Frame> expected = new ArrayDeque<>();
    private final MemorySegment target = MemorySegment.ofArray(new byte[128]);

    private record Frame(int header, long word, MemorySegment payload) {}

    @ParameterizedTest
    @CsvSource({"8, 1024", "128, 16384", "2048, 262144"})
    void everyFrameComesOnceWholeAndInOrder(int slots, int dataBytes) {
        RingLayout layout = new RingLayout(slots, dataBytes);
        Random random = new Random(slots);
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(layout.totalBytes(), 64).address();
            RingLink link = new RingLink(address, layout, () -> {});
            RingReader reader = new RingReader(address, layout, this, () -> {});
            while (reader.position() < 60_000) {
                for (int left = random.nextInt(2 * slots); left > 0; left--) {
                    if (random.nextInt(8) == 0) link.claimNext();
                    if (!write(link, random)) break;
                }
                int kept = random.nextBoolean() ? 0 : random.nextInt(slots);
                while (expected.size() > kept) read(reader, random.nextInt(8));
                if (expected.isEmpty())
                    assertThat(write(link, random)).as("room in an empty ring").isTrue();
            }
        }
    }

    private boolean write(RingLink link, Random random) {
        byte[] payload = new byte[LENGTHS[random.nextInt(LENGTHS.length)]];
        random.nextBytes(payload);
        Frame frame = new Frame(random.nextInt(), random.nextLong(), MemorySegment.ofArray(payload));
        return link.write(frame.header, frame.word, frame.payload, 0, payload.length) && expected.add(frame);
    }

    private void read(RingReader reader, int way) {
        Frame next = expected.getFirst();
        long length = next.payload.byteSize();
        assertThat(reader.hasFrame()).isTrue();
        assertThat(reader.takeTiny(next.header, ~next.word, target, length)).isFalse();
        assertThat(reader.takeLonger(next.header, next.word, target, length + 1))
                .isFalse();
        assertThat(reader.take(~next.header, next.word, target, 0, length, false))
                .isNegative();
        if (way == 0) {
            reader.poll();
        } else if (way % 2 == 0) {
            if (reader.takeTiny(next.header, next.word, target, length)
                    || reader.takeLonger(next.header, next.word, target, length))
                receive(next.header, next.word, target, 0, (int) length);
        } else {
            int taken = reader.take(next.header, next.word, target, 0, length, false);
            if (taken >= 0) receive(next.header, next.word, target, 0, taken);
        }
    }

    @Override
    public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
        Frame frame = expected.removeFirst();
        assertThat(new long[] {header, word}).containsExactly(frame.header, frame.word);
        assertThat(data.asSlice(offset, length).mismatch(frame.payload)).isEqualTo(-1);
        return word % 3 != 0;
    }

    @Override
    public void attach(RingReader ring) {}

    @Override
    public void cannotAttach(String reason) {}

    @Override
    public long answersSent() {
        return 0;
    }

    @Override
    public void expectAnswer() {}
}
