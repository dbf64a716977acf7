package dev.floe.engine.memory.region;

import static dev.floe.engine.api.Region.Access.READ_ONLY;
import static dev.floe.engine.api.Region.Access.READ_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.MemoryFixture;
import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.RegionSchema;
import dev.floe.testing.Ranks;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegionsTest extends MemoryFixture {
    @Test
    void aMappingSeesTheBufferUntilItIsFreed() throws IOException {
        WorkerMemory memory = memory();
        MemorySegment buffer = memory.allocate(4096);
        Region region = memory.register("grid", buffer.asSlice(64, 128), READ_WRITE);
        RegionKey key = RegionKey.unpack(region.key(), 1);
        try (PeerMapping mapping = PeerMapping.open(key)) {
            assertThat(RegionRefcount.enter(mapping.refcount(), key.token())).isTrue();
            Raw.putLong(mapping.address(), 42);
            RegionRefcount.leave(mapping.refcount());
            assertThat(buffer.get(JAVA_LONG, 64)).isEqualTo(42);
            memory.free(buffer);
            assertThat(region.isRevoked()).isTrue();
            memory.register("successor", memory.allocate(4096), READ_WRITE).close();
            assertThat(RegionRefcount.enter(mapping.refcount(), key.token())).isFalse();
            assertThat(PeerMapping.open(key)).isNull();
            assertThat(memory.find(key.token())).isNull();
            memory.close();
            assertThat(RegionRefcount.enter(mapping.refcount(), key.token())).isFalse();
        }
        assertThat(printed()).isEmpty();
    }

    @Test
    void memoryThatAStuckPeerMayStillWriteIsNotReused() throws IOException {
        WorkerMemory memory = memory();
        MemorySegment buffer = memory.allocate(64);
        RegionKey key = RegionKey.unpack(memory.register(buffer).key(), 1);
        try (PeerMapping mapping = PeerMapping.open(key)) {
            assertThat(RegionRefcount.enter(mapping.refcount(), key.token())).isTrue();
            memory.free(buffer);
        }
        assertThat(memory.allocate(64).address()).isNotEqualTo(buffer.address());
        assertThat(printed()).contains("in the middle of an access");
    }

    @Test
    void unsharedBuffersGiveKeysThatCannotBeMapped() {
        set(MemoryVariables.SHARE, "false");
        WorkerMemory memory = memory();
        assertThat(RegionKey.unpack(memory.register(memory.allocate(64)).key(), 1)
                        .descriptor())
                .isEqualTo(-1);
    }

    @Test
    void refusesMemoryThatDoesNotAllowTheAccess() {
        WorkerMemory memory = memory();
        MemorySegment freed = memory.allocate(64);
        memory.free(freed);
        assertThatThrownBy(() -> memory.register(freed)).hasMessageContainingAll("RegionsTest.java:", "was freed");
        assertThatThrownBy(() -> memory.register("table", memory.allocate(8).asReadOnly(), READ_WRITE))
                .hasMessageContainingAll("region 'table', 8 bytes at 0x", "read-only");
        assertThatThrownBy(
                        () -> memory.register("wild", MemorySegment.ofAddress(5).reinterpret(16), READ_ONLY))
                .hasMessage("cannot register region 'wild', 16 bytes at 0x5: it is not mapped");
    }

    @Test
    void aReportedUnmapRevokesOnlyWhatItOverlaps() {
        WorkerMemory memory = memory();
        MemorySegment foreign =
                MemorySegment.ofAddress(memory.allocate(256).address()).reinterpret(256);
        memory.reportMap("driver", foreign);
        Region low = memory.register(foreign.asSlice(0, 150));
        Region high = memory.register(foreign.asSlice(100));
        memory.reportUnmap(foreign.asSlice(200));
        assertThat(low.isRevoked()).isFalse();
        assertThat(high.isRevoked()).isTrue();
    }

    @Test
    void onlyLiveOpenRegionsAreLeaks() {
        WorkerMemory memory = memory();
        try (Arena arena = Arena.ofConfined()) {
            memory.register("ended", arena.allocate(8), READ_WRITE);
        }
        for (int i = 0; i < 40; i++) memory.register("forgotten", MemorySegment.ofArray(new long[1]), READ_ONLY);
        memory.close();
        assertThat(printed()).contains("40 leaks", "40 x open region 'forgotten' (8 bytes), from ");
        assertThat(rows(RegionSchema.TABLE, RegionSchema.NAME, "forgotten")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"self", "tcp"})
    void theOwnerDoesNotBelieveAKeyThatClaimsMore(String transport) {
        Ranks.run(1, transport, rank -> {
            MemorySegment buffer = rank.allocate(64);
            try (Region region = rank.worker().memory().register("small", buffer.asSlice(0, 8), READ_ONLY)) {
                RegionKey key = RegionKey.unpack(region.key(), 0);
                RegionKey wrong = new RegionKey(
                        key.name(), key.token(), 64, READ_WRITE, 0, key.pid(), key.descriptor(), key.refcountOffset());
                RemoteRegion remote = rank.endpoint(0).unpack(wrong.pack());
                MemorySegment local = MemorySegment.ofArray(new long[] {1});
                assertThatThrownBy(() -> remote.put(0, local)).hasMessageContaining("it is read-only");
                assertThatThrownBy(() -> remote.get(8, local)).hasMessageContaining("not inside");
                assertThat(buffer.toArray(JAVA_LONG)).containsOnly(0);
            }
        });
    }

    @Test
    void everyCutOrChangedKeyIsRefused() {
        WorkerMemory memory = memory();
        byte[] key =
                memory.register("é".repeat(200), memory.allocate(8), READ_ONLY).key();
        assertThat(key.length).isLessThanOrEqualTo(128);
        assertThat(RegionKey.unpack(Arrays.copyOf(key, 1024), 1).name()).matches("é+");
        for (int i = 0; i < key.length; i++) {
            byte[] cut = Arrays.copyOf(key, i);
            byte[] changed = key.clone();
            changed[i] ^= 1;
            assertThatThrownBy(() -> RegionKey.unpack(cut, 1)).isInstanceOf(RequestException.class);
            assertThatThrownBy(() -> RegionKey.unpack(changed, 1)).isInstanceOf(RequestException.class);
        }
    }
}
