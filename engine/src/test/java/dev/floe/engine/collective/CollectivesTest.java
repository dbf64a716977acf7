package dev.floe.engine.collective;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every collective's result, under each algorithm, on groups of every size from one to nine. */
class CollectivesTest {
    private static final int MAX_RANKS = 9;
    private static final Reduction SUM = Reduction.sum(JAVA_INT);

    @ParameterizedTest
    @ValueSource(strings = {"collective=logarithmic", "collective=bandwidth", "collective_bandwidth_threshold=8"})
    void everyOperationOnEveryGroupSize(String setting) {
        StrictChannels.run(setting, MAX_RANKS, job -> {
            for (int first = MAX_RANKS; first > MAX_RANKS / 2; first--) {
                try (Group group = job.split(job.rank() < first ? 0 : 1, -job.rank())) {
                    assertThat(group.rank()).isEqualTo((job.rank() < first ? first : MAX_RANKS) - 1 - job.rank());
                    for (int length : new int[] {0, 1, 23}) everything(group, length, length % group.size());
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void dataOfSeveralRounds(int ranks) {
        StrictChannels.run("collective=", ranks, job -> everything(job, 200_003, ranks - 1));
    }

    static void everything(Group group, int length, int root) {
        MemorySegment data = group.rank() == root ? part(root, 0, length).asReadOnly() : blank(length);
        group.broadcast(root, data);
        same(data, part(root, 0, length), "broadcast");
        reductions(group, length, root);
        equalParts(group, length, root);
        unequalParts(group, length, root);
    }

    private static void reductions(Group group, int length, int root) {
        int[] sums = new int[length];
        for (int rank = 0; rank < group.size(); rank++) {
            int[] values = part(rank, 0, length).toArray(JAVA_INT);
            for (int i = 0; i < length; i++) sums[i] += values[i];
        }
        MemorySegment expected = MemorySegment.ofArray(sums);
        for (boolean inPlace : new boolean[] {false, true}) {
            MemorySegment result = inPlace ? part(group.rank(), 0, length) : blank(length);
            MemorySegment input =
                    inPlace ? result : part(group.rank(), 0, length).asReadOnly();
            group.reduce(root, input, group.rank() == root ? result : MemorySegment.NULL, SUM);
            if (group.rank() == root) same(result, expected, "reduce");
            else same(input, part(group.rank(), 0, length), "the input of reduce");

            result.copyFrom(inPlace ? part(group.rank(), 0, length) : blank(length));
            group.allreduce(input, result, SUM);
            same(result, expected, "allreduce");
        }
    }

    private static void equalParts(Group group, int length, int root) {
        int rank = group.rank();
        MemorySegment everyones = joined(each(group, from -> part(from, 0, length)));
        MemorySegment all = rank == root ? blank(length * group.size()) : MemorySegment.NULL;
        group.gather(root, part(rank, 0, length), all);
        if (rank == root) same(all, everyones, "gather");

        MemorySegment mine = blank(length);
        group.scatter(root, all, mine);
        same(mine, part(rank, 0, length), "scatter");

        all = blank(length * group.size());
        group.allgather(all.asSlice(rank * mine.byteSize(), mine.byteSize()).copyFrom(mine), all);
        same(all, everyones, "allgather");

        MemorySegment outgoing = joined(each(group, to -> part(rank, to, length)));
        MemorySegment expected = joined(each(group, from -> part(from, rank, length)));
        group.allToAll(outgoing, all);
        same(all, expected, "all-to-all");
        group.allToAll(outgoing, outgoing);
        same(outgoing, expected, "all-to-all in place");
    }

    private static void unequalParts(Group group, int length, int root) {
        int rank = group.rank();
        MemorySegment everyones = joined(each(group, from -> part(from, 0, from % 3 * length)));
        MemorySegment mine = part(rank, 0, rank % 3 * length);
        List<MemorySegment> all = rank == root ? each(group, from -> blank(from % 3 * length)) : List.of();
        group.gather(root, mine, all);
        if (rank == root) same(joined(all), everyones, "gatherv");

        MemorySegment back = blank(rank % 3 * length);
        group.scatter(root, all, back);
        same(back, mine, "scatterv");

        all = each(group, from -> blank(from % 3 * length));
        group.allgather(mine, all);
        same(joined(all), everyones, "allgatherv");

        all = each(group, from -> blank((2 * from + rank) % 3 * length));
        group.allToAll(each(group, to -> part(rank, to, (2 * rank + to) % 3 * length)), all);
        same(joined(all), joined(each(group, from -> part(from, rank, (2 * from + rank) % 3 * length))), "alltoallv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"collective=logarithmic", "collective=bandwidth"})
    void everyRankGetsTheSameBitsEvenWhereTheOrderMatters(String setting) {
        StrictChannels.run(setting, 5, job -> {
            for (Reduction reduction : List.of(Reduction.sum(JAVA_DOUBLE), new Lopsided())) {
                MemorySegment data =
                        MemorySegment.ofArray(new Random(job.rank()).doubles(33).toArray());
                job.allreduce(data, reduction);
                MemorySegment first = Arena.ofAuto().allocate(data.byteSize()).copyFrom(data);
                job.broadcast(0, first);
                same(data, first, reduction.name());
            }
        });
    }

    /** Its elements are no power of two in size, and its result depends on the order of the operands. */
    private static final class Lopsided implements Reduction {
        @Override
        public long elementSize() {
            return 3;
        }

        @Override
        public void combine(MemorySegment into, long intoOffset, MemorySegment from, long fromOffset, long count) {
            for (long i = 0; i < 3 * count; i++) {
                int mixed = 3 * into.get(JAVA_BYTE, intoOffset + i) + from.get(JAVA_BYTE, fromOffset + i);
                into.set(JAVA_BYTE, intoOffset + i, (byte) mixed);
            }
        }
    }

    @Test
    void nobodyLeavesABarrierBeforeAllHaveEntered() {
        AtomicInteger entered = new AtomicInteger();
        StrictChannels.run("collective=", 5, job -> {
            for (int round = 1; round <= 20; round++) {
                entered.incrementAndGet();
                job.barrier();
                assertThat(entered.get()).isGreaterThanOrEqualTo(round * job.size());
            }
        });
    }

    /** Ints that differ for each sender and receiver, on the heap for odd senders. */
    private static MemorySegment part(int from, int to, int length) {
        MemorySegment heap =
                MemorySegment.ofArray(new Random(100L * from + to).ints(length).toArray());
        return from % 2 == 1 ? heap : blank(length).copyFrom(heap);
    }

    private static MemorySegment blank(int length) {
        return Arena.ofAuto().allocate(JAVA_INT, length).fill((byte) 0x55);
    }

    private static List<MemorySegment> each(Group group, IntFunction<MemorySegment> make) {
        return IntStream.range(0, group.size()).mapToObj(make).toList();
    }

    private static MemorySegment joined(List<MemorySegment> parts) {
        MemorySegment all = Arena.ofAuto()
                .allocate(parts.stream().mapToLong(MemorySegment::byteSize).sum());
        long offset = 0;
        for (MemorySegment part : parts) {
            all.asSlice(offset).copyFrom(part);
            offset += part.byteSize();
        }
        return all;
    }

    private static void same(MemorySegment actual, MemorySegment expected, String what) {
        assertThat(actual.mismatch(expected)).as("first wrong byte of " + what).isEqualTo(-1);
    }
}
