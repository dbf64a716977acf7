package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Status;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Matched probes. */
class ClaimsTest {
    private static final int LARGE = 200_000;

    private static byte[] bytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    private static int lengthOf(long tag) {
        return new int[] {0, 1, 700, 20_000, LARGE}[(int) (tag % 5)];
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void threadsThatClaimGetEveryMessageOnceAndWhole(String transport) {
        int threads = 4;
        int each = 50;
        // A small budget turns short messages into offers too.
        Ranks.run(2, Map.of("transport", transport, "protocol_tag_unexpected_budget", "32k"), true, rank -> {
            if (rank.rank() == 0) {
                List<Request> sends = new ArrayList<>();
                for (int tag = 0; tag < threads * each; tag++)
                    sends.add(rank.isend(1, tag, MemorySegment.ofArray(bytes(tag, lengthOf(tag)))));
                Request.awaitAll(sends);
                return;
            }
            Set<Long> seen = ConcurrentHashMap.newKeySet();
            List<Supplier<ClaimedMessage>> ways = List.of(
                    () -> rank.claim(0, Group.ANY_TAG),
                    () -> rank.tryClaim(Group.ANY_SOURCE, Group.ANY_TAG, Await.DEADLINE)
                            .orElseThrow(),
                    () -> rank.endpoint(0).claim(Group.ANY_TAG),
                    () -> rank.worker().claim(Group.ANY_TAG));
            try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
                List<Future<?>> readers = new ArrayList<>();
                for (Supplier<ClaimedMessage> way : ways) {
                    readers.add(pool.submit(() -> {
                        for (int i = 0; i < each; i++) {
                            ClaimedMessage message = way.get();
                            long tag = message.status().tag();
                            assertThat(message.status()).isEqualTo(new Status(0, tag, lengthOf(tag)));
                            assertThat(Arrays.equals(message.readAllBytes(), bytes(tag, lengthOf(tag))))
                                    .isTrue();
                            assertThat(message.replyEndpoint()).isSameAs(rank.endpoint(0));
                            seen.add(tag);
                        }
                    }));
                }
                for (Future<?> reader : readers) reader.get();
            }
            assertThat(seen).hasSize(threads * each);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {8, LARGE})
    void aClaimedMessageIsItsHoldersAloneAndIsEndedOnce(int length) {
        Ranks.run(2, "shm", rank -> {
            Group reversed = rank.split(0, -rank.rank());
            if (reversed.rank() == 1) {
                reversed.send(0, 5, MemorySegment.ofArray(bytes(1, length)));
                reversed.send(0, 6, MemorySegment.ofArray(bytes(2, length)));
                return;
            }
            reversed.probe(1, 5);
            assertThat(rank.tryClaim(Group.ANY_SOURCE, 5, Duration.ZERO)).isEmpty();
            ClaimedMessage message =
                    reversed.tryClaim(Group.ANY_SOURCE, 5, Duration.ZERO).orElseThrow();
            assertThat(reversed.tryProbe(Group.ANY_SOURCE, 5)).isEmpty();
            assertThatThrownBy(() -> message.receiveInto(MemorySegment.ofArray(new byte[length - 1])))
                    .hasMessageContaining("holds only " + (length - 1));
            byte[] room = new byte[length + 1];
            assertThat(message.receiveInto(MemorySegment.ofArray(room)).await())
                    .isEqualTo(message.status())
                    .isEqualTo(new Status(1, 5, length));
            assertThat(Arrays.copyOf(room, length)).isEqualTo(bytes(1, length));
            assertThatThrownBy(message::readAllBytes).isInstanceOf(IllegalStateException.class);
            message.close();

            ClaimedMessage unwanted = reversed.claim(1, 6);
            unwanted.close();
            unwanted.close();
            assertThatThrownBy(() -> unwanted.receiveInto(MemorySegment.ofArray(room)))
                    .isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    void aClaimThatGivesUpLosesNothing() {
        Ranks.run(1, "self", rank -> {
            assertThat(rank.tryClaim(0, 1, Duration.ofMillis(1))).isEmpty();
            Thread.currentThread().interrupt();
            assertFails(Kind.INTERRUPTED, () -> rank.tryClaim(0, 1, Await.DEADLINE));
            assertFails(Kind.INTERRUPTED, () -> rank.claim(0, 1));
            assertThat(Thread.interrupted()).isTrue();
            rank.send(0, 1, MemorySegment.ofArray(bytes(1, 8)));
            assertThat(rank.claim(0, 1).readAllBytes()).isEqualTo(bytes(1, 8));
        });
    }

    @Test
    void aLargeMessageWhoseSendWasGivenUpFailsItsReceive() {
        Ranks.run(1, "self", rank -> {
            Request send = rank.isend(0, 1, MemorySegment.ofArray(new byte[LARGE]));
            ClaimedMessage message = rank.claim(0, 1);
            assertFails(Kind.TIMEOUT, send.orTimeout(Duration.ZERO)::await);
            assertFails(Kind.CANCELLED, message::readAllBytes);
        });
    }

    @Test
    void aPeersEndFailsAClaimButNotAShortMessageThatWasClaimed() {
        Ranks.run(2, "shm", rank -> {
            if (rank.rank() == 0) {
                rank.send(1, 1, MemorySegment.ofArray(bytes(1, 8)));
                return;
            }
            ClaimedMessage message = rank.claim(0, 1);
            assertFails(Kind.PEER_CLOSED, () -> rank.claim(0, 1));
            assertFails(Kind.PEER_CLOSED, () -> rank.tryClaim(0, 1, Duration.ZERO));
            assertThat(message.readAllBytes()).isEqualTo(bytes(1, 8));
        });
    }

    private static void assertFails(Kind kind, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        RequestException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
