package dev.floe.engine.protocol;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.numberIn;
import static dev.floe.testing.contract.Party.pattern;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** A rank is its own peer here, so that the order of events does not depend on timing. */
class OvertakingTest {
    private static final int LARGE = 32 << 20;

    private static void assertOvertaken(Ranks.Rank rank, Request large) {
        // Some polls, so that the transfer is under way.
        for (int i = 0; i < 3; i++) {
            rank.send(0, 2, word(0));
            rank.receive(0, 2, word(0));
        }
        assertThat(large.test())
                .as("the large transfer is done before the small messages")
                .isFalse();
        large.await();
    }

    @Test
    void smallMessagesAndPutsPassALongPutOrGet() {
        Ranks.run(1, "self", rank -> {
            MemorySegment memory = blank(LARGE + 8, true);
            try (Region region = rank.worker().memory().register(memory)) {
                RemoteRegion remote = rank.endpoint(0).unpack(region.key());
                Request put = remote.iput(8, pattern(1, LARGE, true));
                remote.put(0, word(9));
                assertOvertaken(rank, put);
                assertThat(numberIn(memory)).isEqualTo(9);
                MemorySegment copy = blank(LARGE, true);
                assertOvertaken(rank, remote.iget(8, copy));
                assertPattern(copy, 1);
            }
        });
    }

    @Test
    void smallMessagesPassASingleCopy() {
        Ranks.run(1, "self", rank -> {
            MemorySegment data = rank.allocate(2 * LARGE).copyFrom(pattern(1, 2 * LARGE, true));
            MemorySegment buffer = blank(2 * LARGE, false);
            Request receive = rank.ireceive(0, 1, buffer);
            Request send = rank.isend(0, 1, data);
            assertOvertaken(rank, receive);
            send.await();
            assertPattern(buffer, 1);
        });
    }
}
