package dev.floe.engine.protocol.rma;

import static dev.floe.engine.api.Region.Access.READ_ONLY;
import static dev.floe.engine.api.Region.Access.READ_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RemoteRegion.Atomic;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import dev.floe.testing.Ranks.Rank;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RemoteMemoryTest {
    private static final int REGION_BYTES = 3 << 20;

    /** Each way in which an access can travel. */
    enum Way {
        SELF_DIRECT(1, "self"),
        SELF_HEAP(1, "self"),
        SHM_DIRECT(2, "shm,self"),
        SHM_ARENA(2, "shm,self"),
        TCP_ALLOCATED(2, "tcp,self"),
        TCP_HEAP(2, "tcp,self");

        final int ranks;
        final String transports;

        Way(int ranks, String transports) {
            this.ranks = ranks;
            this.transports = transports;
        }

        MemorySegment memory(Rank owner) {
            return switch (this) {
                case SELF_HEAP, TCP_HEAP -> MemorySegment.ofArray(new long[REGION_BYTES / 8]);
                case SHM_ARENA -> Arena.ofAuto().allocate(REGION_BYTES, 8);
                default -> owner.allocate(REGION_BYTES);
            };
        }
    }

    /** What the last rank does to a region of rank 0. The ranks are threads, so it can also see the owner's side. */
    private interface Script {
        void run(Rank rank, RemoteRegion remote, Region region) throws Exception;
    }

    private static void run(Way way, Region.Access access, Script script) {
        Region[] shared = new Region[1];
        Ranks.run(way.ranks, way.transports, rank -> {
            if (rank.rank() == 0) shared[0] = rank.worker().memory().register("grid", way.memory(rank), access);
            rank.barrier();
            if (rank.rank() == way.ranks - 1) {
                try (RemoteRegion remote = rank.endpoint(0).unpack(shared[0].key())) {
                    assertThat(remote.isDirect()).isEqualTo(way.name().endsWith("DIRECT"));
                    script.run(rank, remote, shared[0]);
                }
            }
            rank.barrier();
            shared[0].close();
        });
    }

    @ParameterizedTest
    @EnumSource
    void putsAndGetsOfEverySizeTouchOnlyTheirRange(Way way) {
        run(way, READ_WRITE, (rank, remote, region) -> {
            Random random = new Random(1);
            MemorySegment model = MemorySegment.ofArray(new byte[REGION_BYTES]);
            List<Integer> sizes = new ArrayList<>(List.of(0, 1, 8, 1_000_003, REGION_BYTES));
            for (int power = 64; power <= 131_072; power *= 2) sizes.addAll(List.of(power - 24, power - 23, power + 1));
            for (int size : sizes) {
                byte[] bytes = new byte[size];
                random.nextBytes(bytes);
                MemorySegment data = MemorySegment.ofArray(bytes);
                long offset = random.nextInt(REGION_BYTES - size + 1);
                remote.put(offset, data);
                model.asSlice(offset).copyFrom(data);
                assertThat(region.segment().mismatch(model))
                        .as("put of %d", size)
                        .isEqualTo(-1);
                MemorySegment back = size % 2 == 0 ? rank.allocate(size) : MemorySegment.ofArray(new byte[size]);
                remote.get(offset, back);
                assertThat(back.mismatch(data)).as("get of %d", size).isEqualTo(-1);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void atomicsGiveTheOldValueAndSpareTheirNeighbours(Way way) {
        run(way, READ_WRITE, (rank, remote, region) -> {
            Random random = new Random(2);
            MemorySegment result = MemorySegment.ofArray(new long[2]);
            long wide = 0;
            int narrow = 0;
            for (int round = 0; round < 30; round++) {
                Atomic operation = Atomic.values()[round % 5];
                long operand = random.nextLong();
                if (round % 3 == 0) {
                    assertThat(remote.atomicLong(operation, 8, operand)).isEqualTo(wide);
                    assertThat(remote.atomicInt(operation, 20, (int) operand)).isEqualTo(narrow);
                } else if (round % 3 == 1) {
                    remote.iatomicLong(operation, 8, operand, result).await();
                    remote.iatomicInt(operation, 20, (int) operand, result.asSlice(8))
                            .await();
                    assertThat(result.get(JAVA_LONG, 0)).isEqualTo(wide);
                    assertThat(result.toArray(JAVA_INT)).endsWith(narrow, 0);
                } else {
                    remote.iatomicLong(operation, 8, operand).await();
                    remote.iatomicInt(operation, 20, (int) operand).await();
                }
                wide = expected(operation, wide, operand);
                narrow = (int) expected(operation, narrow, operand);
            }
            assertThat(remote.compareAndSwapLong(8, wide + 1, 5)).isEqualTo(wide);
            assertThat(remote.compareAndSwapLong(8, wide, 6)).isEqualTo(wide);
            assertThat(remote.compareAndSwapInt(20, narrow + 1, 5)).isEqualTo(narrow);
            assertThat(remote.compareAndSwapInt(20, narrow, -6)).isEqualTo(narrow);
            remote.icompareAndSwapLong(8, 6, 7, result).await();
            remote.icompareAndSwapInt(20, -6, 9, result.asSlice(8)).await();
            assertThat(result.toArray(JAVA_INT)).containsExactly(6, 0, -6, 0);
            assertThat(region.segment().asSlice(0, 32).toArray(JAVA_INT)).containsExactly(0, 0, 7, 0, 0, 9, 0, 0);
        });
    }

    private static long expected(Atomic operation, long old, long operand) {
        return switch (operation) {
            case ADD -> old + operand;
            case AND -> old & operand;
            case OR -> old | operand;
            case XOR -> old ^ operand;
            case SWAP -> operand;
        };
    }

    @ParameterizedTest
    @EnumSource
    void aBadAccessWritesNothingAndTheEndpointLivesOn(Way way) {
        run(way, READ_WRITE, (rank, remote, region) -> {
            MemorySegment data = rank.allocate(16).fill((byte) 1);
            MemorySegment freed = rank.allocate(16);
            rank.worker().memory().free(freed);
            refused(() -> remote.put(REGION_BYTES - 8, data), "16 bytes at offset 3145720", "not inside");
            refused(() -> remote.get(-1, data), "offset -1", "not inside");
            refused(() -> remote.put(Long.MAX_VALUE, data), "not inside");
            refused(() -> remote.atomicLong(Atomic.ADD, 4, 1), "multiple of its size");
            refused(() -> remote.get(0, data.asReadOnly()), "local segment, 16 bytes at 0x", "read-only");
            refused(() -> remote.put(0, freed), "local segment", "freed");
            refused(() -> remote.put(0, MemorySegment.ofAddress(5).reinterpret(8)), "8 bytes at 0x5", "not mapped");
            refused(() -> remote.iatomicLong(Atomic.ADD, 0, 1, data.asSlice(12)).await(), "too short");
            region.close();
            refused(() -> remote.put(0, data), "not registered");
            refused(() -> remote.put(0, rank.allocate(REGION_BYTES).fill((byte) 1)), "not registered");
            refused(() -> remote.get(0, data), "not registered");
            refused(() -> remote.atomicInt(Atomic.ADD, 0, 1), "not registered");
            refused(() -> rank.endpoint(0).unpack(region.key()).put(0, data), "not registered");
            remote.close();
            refused(() -> remote.get(0, data), "closed on this side");
            assertThat(region.segment().mismatch(MemorySegment.ofArray(new byte[REGION_BYTES])))
                    .isEqualTo(-1);
            assertThat(data.toArray(JAVA_BYTE)).containsOnly(1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aReadOnlyRegionGivesButDoesNotTake(Way way) {
        run(way, READ_ONLY, (rank, remote, region) -> {
            long[] value = {0};
            region.segment().set(JAVA_LONG, 0, 9);
            refused(() -> remote.put(0, MemorySegment.ofArray(value)), "it is read-only");
            refused(() -> remote.compareAndSwapLong(0, 9, 1), "it is read-only");
            remote.get(0, MemorySegment.ofArray(value));
            assertThat(value).containsExactly(9);
        });
    }

    @ParameterizedTest
    @EnumSource
    void fenceOrdersAndFlushFinishes(Way way) {
        run(way, READ_WRITE, (rank, remote, region) -> {
            MemorySegment before = rank.allocate(REGION_BYTES).fill((byte) 1);
            List<Request> requests = new ArrayList<>(List.of(remote.iget(0, before)));
            rank.endpoint(0).fence();
            for (int i = 0; i < 500; i++) requests.add(remote.iatomicLong(Atomic.ADD, REGION_BYTES - 8, 1));
            rank.endpoint(0).flush(Await.DEADLINE);
            assertThat(before.get(JAVA_LONG, REGION_BYTES - 8)).isZero();
            assertThat(region.segment().get(JAVA_LONG, REGION_BYTES - 8)).isEqualTo(500);
            requests.forEach(Request::await);
        });
    }

    @Test
    void aKeyDiesWithItsArenaThoughTheAddressComesBack() {
        Ranks.run(1, "self", rank -> {
            MemorySegment block = rank.allocate(64);
            RemoteRegion old;
            try (Arena arena = Arena.ofConfined()) {
                Region region = rank.worker().memory().register("grid", block.reinterpret(arena, null), READ_WRITE);
                old = rank.endpoint(0).unpack(region.key());
                old.atomicLong(Atomic.ADD, 0, 1);
            }
            try (Region _ = rank.worker().memory().register(block)) {
                refused(() -> old.atomicLong(Atomic.ADD, 0, 1), "its memory was freed");
            }
            assertThat(block.get(JAVA_LONG, 0)).isEqualTo(1);
        });
    }

    @Test
    void directAccessAndItsRevocationNeedNoHelpFromTheOwner() {
        CountDownLatch finished = new CountDownLatch(1);
        Region[] shared = new Region[1];
        Ranks.run(2, "shm,self", rank -> {
            if (rank.rank() == 0) shared[0] = rank.worker().memory().register("grid", rank.allocate(8), READ_WRITE);
            rank.barrier();
            if (rank.rank() == 0) {
                finished.await();
                return;
            }
            try (RemoteRegion remote = rank.endpoint(0).unpack(shared[0].key())) {
                remote.atomicLong(Atomic.ADD, 0, 3);
                assertThat(remote.atomicLong(Atomic.ADD, 0, 3)).isEqualTo(3);
                shared[0].close();
                refused(() -> remote.atomicLong(Atomic.ADD, 0, 3), "not registered");
            } finally {
                finished.countDown();
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM_DIRECT", "SHM_ARENA", "TCP_ALLOCATED"})
    void manyThreadsOfManyRanksLoseNoUpdate(Way way) {
        Region[] shared = new Region[1];
        Ranks.run(3, Map.of("transport", way.transports), true, rank -> {
            if (rank.rank() == 0) shared[0] = rank.worker().memory().register(way.memory(rank));
            rank.barrier();
            RemoteRegion remote = rank.endpoint(0).unpack(shared[0].key());
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                threads.add(Thread.startVirtualThread(() -> {
                    for (int add = 0; add < 50; add++) remote.atomicLong(Atomic.ADD, 0, 1);
                }));
            }
            for (Thread thread : threads) thread.join();
            rank.barrier();
            assertThat(remote.atomicLong(Atomic.OR, 0, 0)).isEqualTo(3 * 4 * 50);
            rank.barrier();
            shared[0].close();
        });
    }

    @Test
    void theGuardNoticesASourceThatChangesInFlight() {
        Ranks.run(1, Map.of("transport", "self", "memory_guard", "canary"), false, rank -> {
            try (Region region = rank.worker().memory().register(MemorySegment.ofArray(new byte[8]))) {
                MemorySegment source = rank.allocate(8);
                Request put = rank.endpoint(0).unpack(region.key()).iput(0, source);
                source.fill((byte) 1);
                assertThatThrownBy(put::await).hasMessageContaining("changed while it was in flight");
            }
        });
    }

    private static void refused(ThrowingCallable access, String... words) {
        assertThatExceptionOfType(RequestException.class)
                .isThrownBy(access)
                .withMessageContaining("access error in region 'grid'")
                .withMessageContainingAll(words)
                .matches(failure -> failure.kind() == RequestException.Kind.ACCESS);
    }
}
