package dev.floe.testing.contract;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.pattern;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;

/** Remote memory, in allocated buffers, which peers on one host may map, and in others. */
public final class RemoteMemoryContract {
    private static final int LENGTH = 300_000;

    private RemoteMemoryContract() {}

    /** Gives this rank's key to the previous rank, and unpacks the next rank's. */
    private static RemoteRegion exchange(Party party, Region region) {
        byte[] key = new byte[Region.MAX_KEY_BYTES];
        party.group().send(party.previous(), 20, MemorySegment.ofArray(region.key()));
        long length = party.group()
                .receive(party.next(), 20, MemorySegment.ofArray(key))
                .length();
        return party.toNext().unpack(Arrays.copyOf(key, (int) length));
    }

    private static List<MemorySegment> bothKinds(Party party) {
        return List.of(party.worker().memory().allocate(LENGTH), blank(LENGTH, false));
    }

    public static void putsGetsAndAtomicsReachTheRegion(Party party) {
        for (MemorySegment memory : bothKinds(party)) {
            try (Region region = party.worker().memory().register(memory);
                    RemoteRegion remote = exchange(party, region)) {
                remote.put(16, pattern(21, LENGTH - 16, true));
                assertThat(remote.atomicLong(RemoteRegion.Atomic.ADD, 0, 6)).isZero();
                assertThat(remote.compareAndSwapLong(0, 6, 1L << 40)).isEqualTo(6);
                assertThat(remote.atomicInt(RemoteRegion.Atomic.SWAP, 8, 5)).isZero();
                assertThat(remote.atomicInt(RemoteRegion.Atomic.XOR, 8, 3)).isEqualTo(5);
                party.toNext().fence();
                MemorySegment copy = blank(LENGTH - 16, false);
                remote.get(16, copy);
                assertPattern(copy, 21);
                party.group().barrier();
                assertPattern(memory.asSlice(16), 21);
                assertThat(memory.get(ValueLayout.JAVA_LONG, 0)).isEqualTo(1L << 40);
                assertThat(memory.get(ValueLayout.JAVA_INT, 8)).isEqualTo(6);
            }
        }
    }

    public static void aForbiddenAccessFailsAloneAndWritesNothing(Party party) {
        for (MemorySegment memory : bothKinds(party)) {
            Region region = party.worker().memory().register("ledger", memory, Region.Access.READ_ONLY);
            try (RemoteRegion remote = exchange(party, region)) {
                assertRefused(remote.iput(0, pattern(22, 8, true)));
                assertRefused(remote.iget(LENGTH - 4, blank(8, true)));
                remote.get(0, blank(8, true));
                party.group().barrier();
                region.close();
                party.group().barrier();
                assertRefused(remote.iget(0, blank(8, true)));
                party.group().barrier();
            }
            assertThat(memory.mismatch(blank(LENGTH, true))).isEqualTo(-1);
        }
    }

    private static void assertRefused(Request request) {
        RequestException failure = failureOf(request);
        assertThat(failure.kind()).isEqualTo(RequestException.Kind.ACCESS);
        assertThat(failure).hasMessageContaining("ledger");
    }
}
