package dev.floe.engine.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.floe.engine.api.Payload;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Random types against a plain loop over their type maps. */
class DatatypePropertyTest {
    private static final int MARGIN = 9;
    private static final List<Model> MODELS = IntStream.range(0, 1500)
            .mapToObj(seed -> new Model.Maker(new Random(seed * 7919L), false).make(1 + seed % 3))
            .toList();

    private final Random random = new Random(1);

    @Test
    void sizeAndBoundsAreThoseOfTheTypeMap() {
        for (Model model : MODELS) {
            Datatype type = model.type;
            assertThat(new long[] {
                        type.size(), type.lowerBound(), type.extent(), type.trueLowerBound(), type.trueExtent()
                    })
                    .as(model.recipe)
                    .containsExactly(
                            model.bytes.size(), model.lower(), model.extent(), model.low(), model.high() - model.low());
        }
    }

    @Test
    void packAndUnpackResumeAtEveryByteAndLeaveTheGapsAlone() {
        int checked = 0;
        for (Model model : MODELS) {
            int count = 1 + random.nextInt(3);
            Model all = model.times(count);
            if (all.bytes.size() > 400 || all.high() - all.low() > 20_000) continue;
            Sample sample = new Sample(model.type, count, all.bytes, model.recipe);
            for (int split = 0; split <= all.bytes.size(); split++) sample.check(split);
            checked++;
        }
        assertThat(checked).isGreaterThan(MODELS.size() / 2);
    }

    @Test
    void manyValuesInRandomPiecesMatchThePlainLoop() {
        for (Model model : MODELS.subList(0, 300)) {
            if (Math.abs(model.extent()) > 4000) continue;
            int count = 1 + 20_000 / Math.max(20, model.bytes.size());
            List<Long> map = model.times(count).bytes;
            new Sample(model.type, count, map, model.recipe)
                    .check(random.ints(3, 0, map.size() + 1).sorted().toArray());
        }
    }

    @Test
    void everyBlockSizeIsCopiedExactly() {
        for (int block = 1; block <= 140; block++) {
            for (int stride : new int[] {block + 1, -block - 3, block / 2}) {
                long size = block;
                List<Long> map = LongStream.range(0, 5 * size)
                        .mapToObj(i -> i / size * stride + i % size)
                        .toList();
                new Sample(Datatype.hvector(5, block, stride, Datatype.BYTE), 1, map, block + " every " + stride)
                        .check();
            }
        }
    }

    @Test
    void rowsOfBlocksAreCopiedInOrderHoweverLongOrMany() {
        int tooMany = Copier.MAX_BLOCKS + 1;
        for (int[] shape : new int[][] {{9, 10}, {2, tooMany}, {tooMany, 8}}) {
            int blocks = shape[1];
            for (int rowStride : new int[] {5 * blocks + 1, -5 * blocks - 1, 1}) {
                Datatype rows = Datatype.hvector(shape[0], 1, rowStride, Datatype.hvector(blocks, 2, 5, Datatype.BYTE));
                List<Long> map = LongStream.range(0, rows.size())
                        .mapToObj(i -> i / 2 / blocks * rowStride + i / 2 % blocks * 5 + i % 2)
                        .toList();
                Sample sample = new Sample(rows, 1, map, Arrays.toString(shape) + " every " + rowStride);
                sample.check();
                sample.check(3);
            }
        }
    }

    @Test
    void aSegmentOneByteShortAtEitherEndIsRefused() {
        for (Model model : MODELS.subList(0, 500)) {
            Model all = model.times(2);
            if (all.bytes.isEmpty()) continue;
            MemorySegment exact = MemorySegment.ofArray(new byte[(int) (all.high() - all.low())]);
            assertThat(model.type.over(exact, -all.low(), 2).size()).isEqualTo(all.bytes.size());
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> model.type.over(exact, -all.low() - 1, 2))
                    .withMessageContaining("at offset -1, but the segment has " + exact.byteSize() + " byte");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> model.type.over(exact, -all.low() + 1, 2))
                    .withMessageContaining("The data spans offsets 1 to " + (exact.byteSize() + 1));
        }
    }

    private final class Sample {
        private final String name;
        private final byte[] original;
        private final byte[] incoming;
        private final byte[] packed;
        private final byte[] unpacked;
        private final byte[] memory;
        private final Payload payload;

        Sample(Datatype type, int count, List<Long> map, String name) {
            this.name = count + " of " + name;
            long origin = MARGIN - map.stream().mapToLong(at -> at).min().orElse(0);
            original = noise(origin + map.stream().mapToLong(at -> at + 1).max().orElse(0) + MARGIN);
            incoming = noise(MARGIN + map.size() + MARGIN);
            packed = incoming.clone();
            unpacked = original.clone();
            for (int i = 0; i < map.size(); i++) {
                packed[MARGIN + i] = original[(int) (origin + map.get(i))];
                unpacked[(int) (origin + map.get(i))] = incoming[MARGIN + i];
            }
            memory = original.clone();
            payload = type.over(MemorySegment.ofArray(memory), origin, count);
        }

        private byte[] noise(long length) {
            byte[] bytes = new byte[(int) length];
            random.nextBytes(bytes);
            return bytes;
        }

        void check(int... splits) {
            System.arraycopy(original, 0, memory, 0, memory.length);
            byte[] flat = incoming.clone();
            // Packing goes backwards, so that a piece which writes past its end spoils one that is already there.
            for (int i = splits.length; i >= 0; i--) {
                long from = i == 0 ? 0 : splits[i - 1];
                long to = i == splits.length ? payload.size() : splits[i];
                payload.pack(from, MemorySegment.ofArray(flat), MARGIN + from, to - from);
            }
            same(flat, packed, splits);
            same(memory, original, splits);
            for (int i = 0; i <= splits.length; i++) {
                long from = i == 0 ? 0 : splits[i - 1];
                long to = i == splits.length ? payload.size() : splits[i];
                payload.unpack(from, MemorySegment.ofArray(incoming), MARGIN + from, to - from);
            }
            same(memory, unpacked, splits);
        }

        private void same(byte[] actual, byte[] expected, int[] splits) {
            int difference = Arrays.mismatch(actual, expected);
            if (difference < 0) return;
            throw new AssertionError(
                    "byte " + difference + " is wrong for " + name + " cut at " + Arrays.toString(splits));
        }
    }
}
