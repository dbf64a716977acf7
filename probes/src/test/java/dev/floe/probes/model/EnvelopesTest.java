package dev.floe.probes.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.model.Envelopes.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EnvelopesTest {
    private static final int SOURCE = 3;

    private static RowImage sent(List<Long> tags) {
        return RowImage.EMPTY
                .with(EnvelopeSchema.SENT, tags.size())
                .with(
                        EnvelopeSchema.SENT_TAGS,
                        tags.stream().mapToLong(tag -> tag).sum())
                .with(
                        EnvelopeSchema.SENT_HASHES,
                        tags.stream()
                                .mapToLong(tag -> EnvelopeSchema.hash(0, tag))
                                .sum());
    }

    private static Optional<Map<Envelope, Long>> decode(List<Long> onTheWay, List<Long> expected) {
        List<QueueEntry> receives = expected.stream()
                .map(tag -> QueueEntry.of(RowImage.EMPTY.with(QueueSchema.TAG, tag), new StateImage(List.of())))
                .toList();
        return Envelopes.decode(SOURCE, sent(onTheWay), RowImage.EMPTY, List.of(), receives, List.of(0L));
    }

    private static Map<Envelope, Long> counted(List<Long> tags) {
        return tags.stream().collect(Collectors.groupingBy(tag -> new Envelope(SOURCE, 0, tag), Collectors.counting()));
    }

    private static List<Long> tagsOfOneBucket(int count) {
        return new ArrayList<>(LongStream.range(0, count)
                .map(i -> i * EnvelopeSchema.BUCKETS)
                .boxed()
                .toList());
    }

    @Test
    void anyPartOfAFewReceivesIsFoundBesideAStrayMessage() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            List<Long> expected = tagsOfOneBucket(1 + random.nextInt(10));
            List<Long> onTheWay = new ArrayList<>(
                    expected.stream().filter(_ -> random.nextBoolean()).toList());
            if (onTheWay.isEmpty() || random.nextBoolean()) onTheWay.add(1600L);
            assertThat(decode(onTheWay, expected)).contains(counted(onTheWay));
        }
    }

    @Test
    void twoThatAreMissingAmongManyAreFound() {
        List<Long> expected = tagsOfOneBucket(90);
        List<Long> onTheWay = expected.subList(0, 88);
        assertThat(decode(onTheWay, expected)).contains(counted(onTheWay));
    }

    @Test
    void whatNobodyExpectsStaysUnknown() {
        assertThat(decode(List.of(160_000L, 320_000L), tagsOfOneBucket(4096))).isEmpty();
    }
}
