package dev.floe.engine.memory.cache;

import static dev.floe.engine.api.Region.Access.READ_ONLY;
import static dev.floe.engine.api.Region.Access.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Region;
import dev.floe.engine.memory.MemoryFixture;
import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.RegionSchema;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RegistrationCacheTest extends MemoryFixture {
    private final MemorySegment memory = Arena.ofAuto().allocate(65_536);
    private final Set<Integer> registered = ConcurrentHashMap.newKeySet();
    private final RegistrationCache<Integer> cache = new RegistrationCache<>("test", new Registrar<>() {
        private final AtomicInteger handles = new AtomicInteger();

        @Override
        public Integer register(long address, long length, Region.Access access) {
            int handle = handles.incrementAndGet();
            registered.add(handle);
            return handle;
        }

        @Override
        public void deregister(Integer handle) {
            assertThat(registered.remove(handle)).isTrue();
        }
    });

    @AfterEach
    void closingDeregistersEverything() {
        cache.close();
        assertThat(registered).isEmpty();
        assertThat(rows(RegionSchema.TABLE, RegionSchema.CACHE, "test")).isEmpty();
    }

    @Test
    void overlapsMergeAndAHeldEntryOutlivesTheMerge() {
        CacheEntry<Integer> held = cache.acquire("a", memory.asSlice(0, 100), READ_WRITE);
        use(memory.asSlice(200, 100));
        int merged = use(memory.asSlice(50, 200));
        assertThat(use(memory.asSlice(0, 300))).isEqualTo(merged);
        assertThat(registered).containsExactlyInAnyOrder(held.handle(), merged);
        cache.release(held);
        assertThat(rows(RegionSchema.TABLE, RegionSchema.CACHE, "test"))
                .singleElement()
                .satisfies(row -> assertThat(row.values())
                        .containsEntry("address", memory.address())
                        .containsEntry("length", 300L)
                        .containsEntry("references", 0L)
                        .containsEntry("access", "read-write"));
        assertThat(row(CacheSchema.TABLE, "test").values())
                .containsEntry("hits", 1L)
                .containsEntry("misses", 3L);
    }

    @Test
    void aReadOnlyEntryDoesNotServeWrites() {
        CacheEntry<Integer> reading = cache.acquire("a", memory, READ_ONLY);
        assertThat(use(memory)).isNotEqualTo(reading.handle());
    }

    @Test
    void evictsTheLeastRecentlyUsedButNothingInUse() {
        set(MemoryVariables.CACHE_MAX_REGIONS, "3");
        CacheEntry<Integer> held = cache.acquire("held", memory.asSlice(0, 10), READ_WRITE);
        int touched = use(memory.asSlice(100, 10));
        use(memory.asSlice(200, 10));
        use(memory.asSlice(100, 10));
        int newest = use(memory.asSlice(300, 10));
        assertThat(registered).containsExactlyInAnyOrder(held.handle(), touched, newest);
        set(MemoryVariables.CACHE_MAX_BYTES, "5");
        assertThat(registered).containsExactly(held.handle());
        cache.release(held);
        assertThat(row(CacheSchema.TABLE, "test").values())
                .containsEntry("evictions", 4L)
                .containsEntry("bytes", 0L);
    }

    @Test
    void anAddressThatComesBackIsAMiss() {
        List<Integer> handles = new ArrayList<>();
        for (int life = 0; life < 2; life++) {
            try (Arena arena = Arena.ofConfined()) {
                handles.add(use(memory.reinterpret(arena, null)));
            }
        }
        assertThat(handles).doesNotHaveDuplicates();
        assertThat(registered).containsExactly(handles.getLast());
        assertThat(row(CacheSchema.TABLE, "test").number(CacheSchema.INVALIDATIONS))
                .isEqualTo(1);
    }

    @Test
    void foreignMemoryIsCachedOnlyBetweenItsReports() {
        MemorySegment foreign = MemorySegment.ofAddress(memory.address()).reinterpret(4096);
        assertThat(use(foreign)).isNotEqualTo(use(foreign));
        assertThat(registered).isEmpty();
        WorkerMemory owner = memory();
        owner.reportMap("driver", foreign.asSlice(0, 2048));
        owner.reportMap("driver", foreign.asSlice(2048));
        assertThat(use(foreign)).isEqualTo(use(foreign));
        owner.reportUnmap(foreign.asSlice(1024, 1024));
        assertThat(registered).isEmpty();
        assertThat(use(foreign)).isNotEqualTo(use(foreign));
        assertThat(use(foreign.asSlice(2048))).isEqualTo(use(foreign.asSlice(2048)));
        owner.reportUnmap(foreign);
    }

    @Test
    void useAfterCloseSaysWhereItWasMadeAndClosed() {
        cache.close();
        cache.close();
        assertThatThrownBy(() -> use(memory))
                .hasMessageStartingWith("registration cache 'test' was used after its close")
                .hasMessageMatching("(?s).*it was made by .*<init>.*it was closed by .*useAfterClose.*");
    }

    @Test
    void threadsNeverHoldADeregisteredEntry() throws InterruptedException {
        set(MemoryVariables.CACHE_MAX_REGIONS, "4");
        AtomicInteger good = new AtomicInteger();
        List<Thread> threads = IntStream.range(0, 4)
                .mapToObj(seed -> Thread.ofPlatform().start(() -> {
                    Random random = new Random(seed);
                    for (int i = 0; i < 3000; i++) {
                        MemorySegment part = memory.asSlice(random.nextInt(8) * 1000L + random.nextInt(99), 100);
                        CacheEntry<Integer> entry = cache.acquire("part", part, READ_WRITE);
                        boolean covers = entry.start() <= part.address() && part.address() + 100 <= entry.end();
                        if (covers && registered.contains(entry.handle())) good.incrementAndGet();
                        cache.release(entry);
                    }
                }))
                .toList();
        for (Thread thread : threads) thread.join();
        assertThat(good).hasValue(12_000);
        assertThat(rows(RegionSchema.TABLE, RegionSchema.CACHE, "test"))
                .allMatch(row -> row.number(RegionSchema.REFERENCES) == 0);
    }

    @Test
    void theTreeAgreesWithAList() {
        record Range(long start, long end, long serial) implements IntervalTree.Interval {}
        Random random = new Random(1);
        IntervalTree<Range> tree = new IntervalTree<>();
        List<Range> list = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            long start = random.nextInt(1000);
            long end = start + 1 + random.nextInt(30);
            assertThat(Set.copyOf(tree.overlapping(start, end)))
                    .isEqualTo(Set.copyOf(list.stream()
                            .filter(r -> r.start < end && r.end > start)
                            .toList()));
            assertThat(tree.findCovering(start, end, (r, step) -> r.serial % step == 0, 2) != null)
                    .isEqualTo(list.stream().anyMatch(r -> r.start <= start && r.end >= end && r.serial % 2 == 0));
            list.add(new Range(start, end, i));
            tree.add(list.getLast());
            if (random.nextInt(4) > 0) tree.remove(list.remove(random.nextInt(list.size())));
        }
    }

    private int use(MemorySegment segment) {
        CacheEntry<Integer> entry = cache.acquire("part", segment, READ_WRITE);
        cache.release(entry);
        return entry.handle();
    }
}
