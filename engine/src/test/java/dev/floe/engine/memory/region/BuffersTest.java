package dev.floe.engine.memory.region;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Memory;
import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.memory.MemoryFixture;
import dev.floe.engine.memory.buffer.Heap;
import dev.floe.engine.memory.buffer.HeapFile;
import dev.floe.engine.memory.cache.Pages;
import dev.floe.engine.memory.guard.Canary;
import dev.floe.engine.memory.guard.GuardVariables;
import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.MemorySchema;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuffersTest extends MemoryFixture {
    @ParameterizedTest
    @ValueSource(strings = {"off", "canary", "paranoid"})
    void buffersAreZeroedAlignedAndApartOnEveryThread(String guard) {
        set(GuardVariables.GUARD, guard);
        set(GuardVariables.LEAKS, "strict");
        set(GuardVariables.QUARANTINE, "256k");
        long before = MemoryAccount.named("buffers").bytes()
                + MemoryAccount.named(Heap.SPARE).bytes();
        try (WorkerMemory memory = memory()) {
            IntStream.range(1, 4).parallel().forEach(seed -> churn(memory, seed));
        }
        assertThat(MemoryAccount.named("buffers").bytes()
                        + MemoryAccount.named(Heap.SPARE).bytes())
                .isEqualTo(before);
        assertThat(printed()).isEmpty();
    }

    private static void churn(Memory memory, int seed) {
        Random random = new Random(seed);
        List<MemorySegment> live = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            int size = random.nextInt(1 << random.nextInt(21));
            MemorySegment buffer = memory.allocate(size);
            assertThat(buffer.address() % 64).isZero();
            assertThat(buffer.mismatch(MemorySegment.ofArray(new byte[size]))).isEqualTo(-1);
            live.add(buffer.fill((byte) seed));
            if (random.nextBoolean()) memory.free(live.remove(random.nextInt(live.size())));
        }
    }

    @Test
    void aTouchAfterFreeOrCloseThrows() {
        WorkerMemory memory = memory();
        MemorySegment freed = memory.allocate(8);
        MemorySegment left = memory.allocate(1 << 20);
        memory.free(freed);
        assertThatThrownBy(() -> freed.get(JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
        memory.close();
        memory.close();
        memory.free(left);
        assertThatThrownBy(() -> left.get(JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> memory.allocate(8)).hasMessage("worker 900 is closed");
        assertThatThrownBy(() -> memory.register(left)).hasMessage("worker 900 is closed");
    }

    @Test
    void smallBuffersShareAMapping() throws IOException {
        WorkerMemory memory = memory();
        long before = heapMappings();
        for (int i = 0; i < 100; i++) memory.allocate(100);
        assertThat(heapMappings() - before).isEqualTo(1);
        memory.close();
        assertThat(heapMappings()).isEqualTo(before);
    }

    private static long heapMappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(HeapFile.NAME))
                .count();
    }

    @Test
    void mistakesAreNamed() {
        WorkerMemory memory = memory();
        MemorySegment buffer = memory.allocate(64);
        assertThatThrownBy(() -> memory.free(buffer.asSlice(8))).hasMessageContaining("a slice at offset 8");
        assertThatThrownBy(() -> memory().free(buffer)).hasMessageStartingWith("wrong owner");
        memory.free(buffer);
        MemorySegment successor = memory.allocate(64);
        assertThat(successor.address()).isEqualTo(buffer.address());
        assertThatThrownBy(() -> memory.free(buffer)).hasMessageStartingWith("double release");
        assertThat(successor.scope().isAlive()).isTrue();
        assertThatThrownBy(() -> memory.allocate(-1)).isInstanceOf(IllegalArgumentException.class);
        for (long absurd : new long[] {1L << 50, Long.MAX_VALUE}) {
            assertThatThrownBy(() -> memory.allocate(absurd)).isInstanceOf(RequestException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"canary", "paranoid"})
    void guardsFindStrayWrites(String guard) {
        set(GuardVariables.GUARD, guard);
        WorkerMemory memory = memory();
        MemorySegment over = memory.allocate(100);
        MemorySegment under = memory.allocate(100);
        scribble(over.address() + 100, 1);
        assertThatThrownBy(() -> memory.free(over))
                .hasMessageStartingWith("overrun: the buffer at 0x")
                .hasMessageContainingAll("1 byte at offset 100", "guardsFindStrayWrites(BuffersTest.java:");
        scribble(under.address() - 8, 8);
        assertThatThrownBy(memory::check).hasMessageStartingWith("underrun").hasMessageContaining("offsets -8 to -1");
        memory.free(under);
        scribble(under.address() + 4, 2);
        assertThatThrownBy(memory::close)
                .hasMessageStartingWith("write after release")
                .hasMessageContainingAll("offsets 4 to 5", "it was freed by thread");
    }

    @Test
    void aParanoidBufferLiesBetweenGuardPages() {
        set(GuardVariables.GUARD, "paranoid");
        MemorySegment buffer = memory().allocate(1024);
        assertThat(readable(buffer.address() + 1024 + Canary.ZONE_BYTES - 1)).isTrue();
        assertThat(readable(buffer.address() + 1024 + Canary.ZONE_BYTES)).isFalse();
        assertThat(readable((buffer.address() & -Pages.BYTES) - 1)).isFalse();
    }

    private static boolean readable(long address) {
        return Pages.probe(address, 1, Region.Access.READ_ONLY).isEmpty();
    }

    @Test
    void unfreedBuffersAreLeaksOnlyOnRequest() {
        set(GuardVariables.LEAKS_BUFFERS, "true");
        WorkerMemory memory = memory();
        for (int i = 0; i < 5; i++) memory.allocate(2048);
        memory.close();
        assertThat(printed()).contains("5 x buffer of 2 KiB, from ", "BuffersTest.java:");
    }

    @Test
    void aReleaseFunctionRunsExactlyOnce() {
        WorkerMemory memory = memory();
        AtomicInteger releases = new AtomicInteger();
        MemorySegment block = Arena.ofAuto().allocate(256);
        MemorySegment view = memory.adopt("codec", block, given -> releases.addAndGet(given.equals(block) ? 1 : 99));
        assertThatThrownBy(() -> memory.adopt("again", block.asSlice(8), _ -> {}))
                .hasMessageContaining("overlaps");
        assertThat(row(MemorySchema.TABLE, "codec").number(MemorySchema.BYTES)).isEqualTo(256);
        memory.free(view);
        assertThatThrownBy(() -> memory.free(block)).hasMessageStartingWith("double release");
        memory.adopt("codec", block, _ -> releases.addAndGet(10));
        memory.adopt("codec", Arena.ofAuto().allocate(8), _ -> {
            throw new ArithmeticException("broken");
        });
        assertThatThrownBy(memory::close).hasMessage("broken");
        memory.close();
        assertThat(releases).hasValue(11);
        assertThat(row(MemorySchema.TABLE, "codec").values())
                .containsEntry("bytes", 0L)
                .containsEntry("peak", 264L);
    }

    @Test
    void aReleaseFunctionThatFreesItsOwnBlockIsStoppedAtOnce() {
        WorkerMemory memory = memory();
        AtomicInteger calls = new AtomicInteger();
        MemorySegment view = memory.adopt("foreign", Arena.ofAuto().allocate(64), block -> {
            calls.incrementAndGet();
            originalFree(memory, block);
        });
        assertThatThrownBy(() -> memory.free(view))
                .hasMessageStartingWith("hook recursion: the release function of the adopted block 'foreign'")
                .hasMessageMatching("(?s).*registered by .*IsStoppedAtOnce.*-> \\S*originalFree.*WorkerMemory.free.*");
        memory.close();
        assertThat(calls).hasValue(1);
    }

    private static void originalFree(Memory memory, MemorySegment block) {
        memory.free(block);
    }

    @Test
    void listenersHearEveryKindUntilTheyAreClosed() {
        WorkerMemory memory = memory();
        List<String> heard = new ArrayList<>();
        Thread thread = Thread.currentThread();
        memory.listen(_ -> {
            throw new ArithmeticException("a careless listener");
        });
        Memory.Subscription subscription = memory.listen(event -> {
            if (Thread.currentThread().equals(thread)) heard.add(event.kind() + " " + event.bytes());
        });
        memory.free(memory.allocate(1 << 20));
        subscription.close();
        memory.allocate(8);
        assertThat(heard).containsExactly("MAP 1048576", "ALLOCATE 1048576", "RELEASE 1048576", "UNMAP 1048576");
        assertThat(printed()).containsOnlyOnce("a careless listener");
    }

    @Test
    void aListenerThatAllocatesIsStopped() {
        WorkerMemory memory = memory();
        memory.listen(event -> {
            if (event.kind() == MemoryEvent.Kind.ALLOCATE) memory.allocate(8);
        });
        assertThatThrownBy(() -> memory.allocate(8)).hasMessageStartingWith("hook recursion: a memory listener");
    }

    private static void scribble(long address, long bytes) {
        Raw.ALL.asSlice(address, bytes).fill((byte) 7);
    }
}
