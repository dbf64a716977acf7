package dev.floe.engine.protocol.tag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.spi.Link;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Party;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short ways of a message over shared memory. Ranks meet outside the engine, so that nothing polls meanwhile. */
class FastPathTest {
    private final CyclicBarrier meeting = new CyclicBarrier(2);

    private interface Posting {
        /** Posts receives, and gives what awaits and checks them. */
        Runnable post(Ranks.Rank rank);
    }

    /** Rank 1 posts, rank 0 then sends two messages of 64 bytes with tag 1, and only then rank 1 waits. */
    private void awaitWithFramesInTheRing(Posting posting) {
        Ranks.run(2, "shm", rank -> {
            rank.barrier();
            Runnable check = rank.rank() == 1 ? posting.post(rank) : () -> {};
            meeting.await();
            for (int i = 0; i < 2 && rank.rank() == 0; i++) rank.send(1, 1, Party.pattern(i, 64, true));
            meeting.await();
            check.run();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, Messenger.ANY_SOURCE})
    void theReceiveThatIsAwaitedFirstDoesNotOvertakeAnEarlierOne(int source) {
        awaitWithFramesInTheRing(rank -> {
            MemorySegment first = MemorySegment.ofArray(new byte[64]);
            MemorySegment second = MemorySegment.ofArray(new byte[64]);
            Request earlier = rank.ireceive(source, 1, first);
            Request later = rank.ireceive(0, 1, second);
            return () -> {
                assertThat(later.await()).isEqualTo(new Status(0, 1, 64));
                assertThat(earlier.await()).isEqualTo(new Status(0, 1, 64));
                Party.assertPattern(first, 0);
                Party.assertPattern(second, 1);
            };
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBufferThatIsTooShortOrClosedFailsOnlyItsReceive(boolean closed) {
        awaitWithFramesInTheRing(rank -> {
            Request receive;
            try (Arena arena = Arena.ofConfined()) {
                receive = rank.ireceive(0, 1, closed ? arena.allocate(64) : MemorySegment.ofArray(new byte[63]));
            }
            return () -> {
                assertThatThrownBy(receive::await)
                        .isInstanceOfSatisfying(
                                RequestException.class,
                                failure -> assertThat(failure.kind())
                                        .isEqualTo(
                                                closed
                                                        ? RequestException.Kind.BUFFER
                                                        : RequestException.Kind.TRUNCATED));
                MemorySegment next = MemorySegment.ofArray(new byte[64]);
                rank.receive(0, 1, next);
                Party.assertPattern(next, 1);
            };
        });
    }

    @Test
    void onlyMemoryThatAllowsASingleCopyWaitsForItsReceiveBelowTheEagerLimit() {
        Ranks.run(2, "shm", rank -> {
            rank.barrier();
            MemorySegment own = rank.allocate(RingLayout.MAX_FAST_BYTES + 1);
            if (rank.rank() == 0) {
                rank.send(1, 1, Party.pattern(1, Link.PAYLOAD_LIMIT, true));
                Request offered = rank.isend(1, 2, own);
                assertThat(offered.test(Duration.ofMillis(20))).isFalse();
                meeting.await();
                offered.await();
            } else {
                meeting.await();
                MemorySegment array = MemorySegment.ofArray(new byte[Link.PAYLOAD_LIMIT]);
                rank.receive(0, 1, array);
                Party.assertPattern(array, 1);
                rank.receive(0, 2, own);
            }
        });
    }
}
