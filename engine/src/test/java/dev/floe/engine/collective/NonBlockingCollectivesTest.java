package dev.floe.engine.collective;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.state.Table;
import dev.floe.testing.Ranks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NonBlockingCollectivesTest {
    private static final Reduction SUM = Reduction.sum(JAVA_LONG);

    private static MemorySegment longs(int count) {
        return MemorySegment.ofArray(new long[count]);
    }

    private static RequestException failureOf(Request request) {
        return catchThrowableOfType(RequestException.class, request::await);
    }

    @ParameterizedTest
    @CsvSource({"1, shm, false", "2, tcp, false", "3, shm, true", "4, tcp, true", "5, shm, false", "7, shm, false"})
    void manyAtOnceGiveTheBitsOfTheBlockingOnes(int size, String transport, boolean threadSafe) {
        Ranks.run(size, Map.of("transport", transport + ",self"), threadSafe, job -> {
            Group group = job.split(0, -job.rank());
            List<Request> requests = new ArrayList<>();
            List<Runnable> checks = new ArrayList<>();
            for (int length : new int[] {0, 1, 5, 40_003}) {
                double[] input =
                        new SplittableRandom(job.rank()).doubles(length).toArray();
                double[] expected = input.clone();
                double[] apart = new double[length];
                double[] inPlace = input.clone();
                long[] sent = LongStream.range(0, length).toArray();
                int root = length % size;
                long[] data = group.rank() == root ? sent : new long[length];
                Reduction sum = Reduction.sum(JAVA_DOUBLE);
                requests.add(group.iallreduce(MemorySegment.ofArray(input), MemorySegment.ofArray(apart), sum));
                requests.add(group.ibroadcast(root, MemorySegment.ofArray(data)));
                group.allreduce(expected, 0, length, sum);
                requests.add(group.ibarrier());
                requests.add(group.iallreduce(MemorySegment.ofArray(inPlace), MemorySegment.ofArray(inPlace), sum));
                checks.add(() -> assertThat(new Object[] {apart, inPlace, data})
                        .isEqualTo(new Object[] {expected, expected, sent}));
            }
            while (!requests.isEmpty())
                requests.remove(Request.awaitAny(requests)).await();
            checks.forEach(Runnable::run);
        });
    }

    @Test
    void aBarrierWaitsForTheLastRankAndGoesOnDuringOtherWaits() {
        Ranks.run(4, "shm", job -> {
            if (job.rank() == 3) for (int peer = 0; peer < 3; peer++) job.receive(peer, 1, longs(1));
            Request barrier = job.ibarrier();
            if (job.rank() < 3) {
                assertThat(barrier.test(Duration.ofMillis(20))).isFalse();
                assertThat(barrier.cancel()).isFalse();
                job.send(3, 1, longs(1));
                job.receive(3, 2, longs(1));
            }
            barrier.await();
            if (job.rank() == 3) for (int peer = 0; peer < 3; peer++) job.send(peer, 2, longs(1));
        });
    }

    @Test
    void aFutureHearsTheEndAndMayStartTheNext() {
        Ranks.run(3, Map.of(), true, job -> {
            long[] value = {1};
            MemorySegment data = MemorySegment.ofArray(value);
            CompletableFuture<?> twice = job.iallreduce(data, data, SUM)
                    .toFuture()
                    .thenCompose(_ -> job.iallreduce(data, data, SUM).toFuture());
            twice.get();
            assertThat(value).containsExactly(9);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 100_000})
    void ranksThatDisagreeAreToldAndCanGoOn(int longer) {
        Ranks.run(2, "shm", job -> {
            MemorySegment data = longs(job.rank() == 0 ? 1 : longer);
            RequestException failure = failureOf(job.iallreduce(data, data, SUM));
            if (job.rank() == 0) {
                assertThat(failure.kind()).isEqualTo(RequestException.Kind.MISMATCH);
                assertThat(failure).hasMessageContaining("allreduce (collective 1) failed: rank 0 passed 8 bytes");
            }
            assertThat(failure.peer()).isEqualTo(1 - job.rank());
            assertThat(job.allreduce(1L, SUM)).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeadlineGivesTheBuffersAndTheScratchMemoryBack(boolean threadSafe) {
        long before = scratchBytes();
        Ranks.run(2, Map.of(), threadSafe, job -> {
            long[] value = {job.rank() + 1L};
            MemorySegment data = MemorySegment.ofArray(value);
            if (job.rank() == 0) {
                RequestException failure = failureOf(job.ibroadcast(1, data).orTimeout(Duration.ofMillis(1)));
                assertThat(failure.kind()).isEqualTo(RequestException.Kind.TIMEOUT);
                job.send(1, 1, longs(1));
                job.receive(1, 1, longs(1));
                assertThat(value).containsExactly(1);
                assertThat(failureOf(job.iallreduce(data, data, SUM)).kind())
                        .isEqualTo(RequestException.Kind.PEER_CLOSED);
            } else {
                job.receive(0, 1, longs(1));
                job.ibroadcast(1, data).await();
                job.send(0, 1, longs(1));
            }
        });
        assertThat(scratchBytes()).isEqualTo(before);
    }

    private static long scratchBytes() {
        return Table.rowsOf(MemorySchema.TABLE).stream()
                .filter(row -> row.values().containsValue("collective scratch"))
                .mapToLong(row -> row.number(MemorySchema.BYTES))
                .sum();
    }

    @Test
    void aReductionThatThrowsFailsOnlyItsRequest() {
        Reduction broken = new Reduction() {
            @Override
            public long elementSize() {
                return Long.BYTES;
            }

            @Override
            public void combine(MemorySegment into, long intoOffset, MemorySegment from, long fromOffset, long count) {
                throw new ArithmeticException("on purpose");
            }
        };
        Ranks.run(2, "shm", job -> {
            assertThat(failureOf(job.iallreduce(longs(1), longs(1), broken))).hasMessageContaining("on purpose");
            job.ibarrier().await();
        });
    }

    @Test
    void wrongArgumentsAreRefusedAtOnceAndDoNotCount() {
        Ranks.run(2, Map.of(), true, job -> {
            if (job.rank() == 0) {
                assertThatIllegalArgumentException().isThrownBy(() -> job.ibroadcast(2, longs(1)));
                assertThatIllegalArgumentException().isThrownBy(() -> job.iallreduce(longs(1), longs(2), SUM));
                try (Arena confined = Arena.ofConfined()) {
                    assertThatIllegalArgumentException().isThrownBy(() -> job.ibroadcast(0, confined.allocate(8)));
                }
                MemorySegment floats = MemorySegment.ofArray(new float[4]).asReadOnly();
                assertThatIllegalArgumentException()
                        .isThrownBy(
                                () -> job.iallreduce(floats, job.allocate(16), Reduction.minWithLocation(JAVA_DOUBLE)))
                        .withMessageContaining("4-byte elements");
            }
            job.ibarrier().await();
        });
    }
}
