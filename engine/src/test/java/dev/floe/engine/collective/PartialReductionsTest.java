package dev.floe.engine.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans, reductions that scatter, and reductions with a location. */
class PartialReductionsTest {
    private static final Reduction SUM = Reduction.sum(ValueLayout.JAVA_LONG);

    private static long[] valuesOf(int rank, int count) {
        return new Random(rank).longs(count).toArray();
    }

    private static long[] sumOfFirst(int ranks, int count) {
        long[] sums = new long[count];
        for (int rank = 0; rank < ranks; rank++) {
            long[] values = valuesOf(rank, count);
            Arrays.setAll(sums, i -> sums[i] + values[i]);
        }
        return sums;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 6})
    void eachRankGetsItsShare(int size) {
        Ranks.run(size, "shm,self", rank -> {
            for (int count : new int[] {0, 3, 20_000}) {
                long[] running = valuesOf(rank.rank(), count);
                rank.scan(MemorySegment.ofArray(running), MemorySegment.ofArray(running), SUM);
                assertThat(running).isEqualTo(sumOfFirst(rank.rank() + 1, count));

                long[] part = new long[count];
                rank.reduceScatter(
                        MemorySegment.ofArray(valuesOf(rank.rank(), size * count))
                                .asReadOnly(),
                        MemorySegment.ofArray(part),
                        SUM);
                assertThat(part)
                        .isEqualTo(Arrays.copyOfRange(
                                sumOfFirst(size, size * count), rank.rank() * count, (rank.rank() + 1) * count));
            }
            MemorySegment all = rank.allocate(8L * size);
            assertThatThrownBy(() -> rank.reduceScatter(all, all.asSlice(0, 8), SUM))
                    .hasMessageContaining("overlap");
        });
    }

    @Test
    void anExtremeComesWithItsLowestLocation() {
        Ranks.run(5, "shm,self", rank -> {
            int own = rank.rank();
            double[] least = {Math.abs(own - 2.5), own, -own, own};
            rank.allreduce(MemorySegment.ofArray(least), Reduction.minWithLocation(ValueLayout.JAVA_DOUBLE));
            assertThat(least).containsExactly(0.5, 2, -4, 4);
            int[] greatest = {own % 2, own};
            rank.allreduce(MemorySegment.ofArray(greatest), Reduction.maxWithLocation(ValueLayout.JAVA_INT));
            assertThat(greatest).containsExactly(1, 1);
            assertThatThrownBy(() -> rank.allreduce(
                            MemorySegment.ofArray(least), Reduction.minWithLocation(ValueLayout.JAVA_LONG)))
                    .hasMessageContaining("array of doubles");
        });
    }

    @Test
    void aDuplicateKeepsItsMessagesApart() {
        Ranks.run(2, "shm,self", rank -> {
            try (Group copy = rank.duplicate()) {
                int peer = 1 - copy.rank();
                rank.send(peer, 1, new int[] {rank.rank()}, 0, 1);
                copy.send(peer, 1, new int[] {10 + rank.rank()}, 0, 1);
                int[] got = new int[2];
                copy.receive(peer, 1, got, 0, 1);
                rank.receive(peer, 1, got, 1, 1);
                assertThat(got).containsExactly(10 + peer, peer);
            }
        });
    }
}
