package dev.floe.engine.memory.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.memory.MemoryFixture;
import dev.floe.engine.memory.guard.GuardVariables;
import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.schema.PoolSchema;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolTest extends MemoryFixture {
    @ParameterizedTest
    @ValueSource(strings = {"off", "canary", "paranoid"})
    void growsByChunksToItsLimitAndIsSilentWhenUsedWell(String guard) {
        set(GuardVariables.GUARD, guard);
        try (Pool pool = new Pool("growing", 100, 128, 4, 10).ownedBy("worker 3")) {
            for (int round = 0; round < 2; round++) {
                int[] elements = IntStream.generate(pool::acquire).limit(10).toArray();
                assertThat(pool.acquire()).isEqualTo(-1);
                assertThat(IntStream.of(elements).mapToLong(pool::address))
                        .doesNotHaveDuplicates()
                        .allMatch(address -> address % 128 == 0);
                for (int element : elements) write(pool.address(element), 100);
                assertThat(row(PoolSchema.TABLE, "growing").number(PoolSchema.IN_USE))
                        .isEqualTo(10);
                for (int element : elements) pool.release(element);
            }
        }
        assertThat(row(PoolSchema.TABLE, "growing").values())
                .containsEntry("owner", "worker 3")
                .containsEntry("inUse", 0L)
                .containsEntry("peak", 10L)
                .containsEntry("capacity", 10L)
                .containsEntry("chunks", 3L)
                .containsEntry("exhausted", 2L);
        assertThat(row(MemorySchema.TABLE, "pool growing").number(MemorySchema.BYTES))
                .isZero();
        assertThat(row(MemorySchema.TABLE, "pool growing").number(MemorySchema.PEAK))
                .isGreaterThanOrEqualTo(1280);
        assertThat(printed()).isEmpty();
    }

    @Test
    void reusesTheLastElementUnlessItIsInQuarantine() {
        Pool plain = pool("plain", 4, 8);
        set(GuardVariables.GUARD, "paranoid");
        Pool paranoid = pool("paranoid", 4, 8);
        int first = plain.acquire();
        int second = paranoid.acquire();
        plain.release(first);
        paranoid.release(second);
        assertThat(plain.acquire()).isEqualTo(first);
        assertThat(paranoid.acquire()).isNotEqualTo(second);
    }

    @Test
    void wipingThePayloadLeavesTheFreeListWhole() {
        Pool pool = pool("wiped", 8, 8);
        int first = pool.acquire();
        write(pool.address(first), 8 * 64);
        pool.release(first);
        assertThat(IntStream.generate(pool::acquire).limit(8))
                .doesNotHaveDuplicates()
                .doesNotContain(-1);
    }

    @Test
    void anOverrunThatIsNoticedAtTheVictimNamesTheCulprit() {
        set(GuardVariables.GUARD, "canary");
        Pool pool = pool("descriptors", 8, 8);
        int culprit = acquireAsCulprit(pool);
        pool.acquire();
        int victim = pool.acquire();
        write(pool.address(culprit), pool.address(victim) - pool.address(culprit) + 8);
        assertThatThrownBy(() -> pool.release(victim))
                .hasMessageStartingWith("overrun: element 0 of pool 'descriptors' (64 bytes) was written past its end")
                .hasMessageContaining("192 bytes at offsets 64 to 255 (now 00 00")
                .hasMessageMatching("(?s).*element 0 was acquired by thread '.*' at \\S*acquireAsCulprit.*")
                .hasMessageContaining("ran over all of its neighbour, element 1")
                .hasMessageContaining("ran into its neighbour, element 2");
        pool.release(victim);
    }

    @Test
    void anOverrunIntoAFreeElementIsFoundAtClose() {
        set(GuardVariables.GUARD, "canary");
        Pool pool = pool("closing", 8, 8);
        write(pool.address(pool.acquire()), 128 + 24);
        assertThatThrownBy(pool::close)
                .hasMessageContaining("element 1 of pool 'closing' (64 bytes), and damaged 24 bytes at offsets 0 to 23")
                .hasMessageNotContaining("write after release");
        assertThat(row(MemorySchema.TABLE, "pool closing").number(MemorySchema.BYTES))
                .isZero();
    }

    @Test
    void anUnderrunIsFoundOnDemand() {
        set(GuardVariables.GUARD, "canary");
        Pool pool = pool("under", 8, 8);
        pool.acquire();
        write(pool.address(pool.acquire()) - 1, 1);
        assertThatThrownBy(pool::check)
                .hasMessageStartingWith("underrun: element 1 of pool 'under'")
                .hasMessageContaining("1 byte at offset -1");
    }

    @Test
    void aWriteAfterReleaseShowsBothStacks() {
        set(GuardVariables.GUARD, "paranoid");
        Pool pool = pool("stale", 1, 1);
        int element = acquireAsCulprit(pool);
        long address = pool.address(element);
        pool.release(element);
        write(address + 16, 8);
        assertThatThrownBy(pool::acquire)
                .hasMessageStartingWith("write after release: element 0 of pool 'stale'")
                .hasMessageContainingAll("offsets 16 to 23", "Pool.acquire(", "acquireAsCulprit(", "Pool.release(");
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "canary"})
    void refusesABadRelease(String guard) {
        set(GuardVariables.GUARD, guard);
        Pool left = pool("left", 2, 2);
        Pool right = pool("right", 2, 2);
        int element = left.acquire();
        right.acquire();
        assertThatThrownBy(() -> right.release(element))
                .hasMessage("wrong pool: element 0 of pool 'left' was released to pool 'right'");
        left.release(element);
        assertThatThrownBy(() -> left.release(element))
                .hasMessageStartingWith("double release: element 0 of pool 'left'");
        assertThatThrownBy(() -> left.release(-1)).hasMessageContaining("never gave out");
        left.close();
        assertThatThrownBy(left::acquire).hasMessageStartingWith("pool 'left' was used after its close");
    }

    @Test
    void closeGroupsLeaksByCallSiteOnce() {
        set(GuardVariables.GUARD, "canary");
        Pool pool = pool("leaky", 8, 8);
        pool.acquire();
        for (int i = 0; i < 3; i++) acquireAsCulprit(pool);
        pool.close();
        pool.close();
        List<String> lines = printed().lines().toList();
        assertThat(lines).hasSize(3);
        assertThat(lines.get(0)).endsWith("pool 'leaky' closed with 4 leaks:");
        assertThat(lines.get(1)).contains("3 x element of pool 'leaky', from ", "acquireAsCulprit(PoolTest.java:");
        assertThat(row(PoolSchema.TABLE, "leaky").number(PoolSchema.IN_USE)).isEqualTo(4);
    }

    @Test
    void strictModeTurnsALeakIntoAFailure() {
        set(GuardVariables.LEAKS, "strict");
        Pool pool = pool("strict", 8, 8);
        pool.acquire();
        assertThatThrownBy(pool::close).hasMessageContaining("1 x element of pool 'strict'");
    }

    private static int acquireAsCulprit(Pool pool) {
        return pool.acquire();
    }

    private static void write(long address, long bytes) {
        Raw.ALL.asSlice(address, bytes).fill((byte) 0);
    }
}
