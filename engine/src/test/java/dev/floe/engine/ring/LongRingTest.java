package dev.floe.engine.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.spi.Link;
import dev.floe.testing.LonePeer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The default wraps a slot's lap number several times. {@code -Dfloe.messages=4300000000} goes past 32 bits. */
class LongRingTest {
    private static final long MESSAGES = Long.getLong("floe.messages", 1_000_000);
    private static final RingLayout LAYOUT = RingLayout.of(512 << 10);

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyMessageComesOnceAndInOrder() {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(LAYOUT.totalBytes(), 64).address();
            Counting peer = new Counting();
            RingLink link = new RingLink(address, LAYOUT, () -> {});
            RingReader reader = new RingReader(address, LAYOUT, peer, () -> {});
            MemorySegment payload = arena.allocate(64, Long.BYTES);
            for (long sent = 0; sent < MESSAGES; ) sent = fillAndDrain(link, reader, payload, sent);
            assertThat(peer.next).isEqualTo(reader.position()).isGreaterThanOrEqualTo(MESSAGES);
        }
    }

    private static long fillAndDrain(RingLink link, RingReader reader, MemorySegment payload, long first) {
        long number = first;
        for (; ; number++) {
            payload.set(ValueLayout.JAVA_LONG, 0, ~number);
            if (link.send(1, number, payload, 0, lengthOf(number), false) == Link.Outcome.FULL) break;
        }
        while (reader.hasFrame()) reader.poll();
        if (reader.position() != number || number == first) throw new AssertionError("the ring is stuck at " + number);
        return number;
    }

    // Some go through the data area, whose position passes 32 bits too.
    private static int lengthOf(long number) {
        return (number & 15) == 0 ? 64 : Long.BYTES;
    }

    private static final class Counting extends LonePeer {
        long next;

        @Override
        public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
            if (word != next
                    || length != lengthOf(next)
                    || data.get(ValueLayout.JAVA_LONG_UNALIGNED, offset) != ~next) {
                throw new AssertionError("message " + next + " is wrong");
            }
            next++;
            return true;
        }
    }
}
