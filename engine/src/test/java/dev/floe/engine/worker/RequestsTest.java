package dev.floe.engine.worker;

import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.numberIn;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Status;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Party;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deadlines, futures that give their requests up, waits for several, and the calls that are built on requests. */
class RequestsTest {
    private static final Duration SHORT = Duration.ofMillis(20);

    private static void run(boolean threadSafe, Ranks.Body first, Ranks.Body second) {
        Ranks.run(2, Map.of("transport", "shm,self"), threadSafe, rank -> {
            (rank.rank() == 0 ? first : second).run(rank);
            rank.barrier();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOverdueRequestFailsAndLeavesItsMessageToTheNext(boolean threadSafe) {
        run(
                threadSafe,
                rank -> {
                    assertThat(failureOf(rank.ireceive(1, 1, word(0)).orTimeout(SHORT)))
                            .hasMessageContaining("within 20 ms")
                            .extracting(RequestException::kind)
                            .isEqualTo(Kind.TIMEOUT);
                    // The peer knows of this one, so it is past cancelling.
                    assertThat(failureOf(rank.isend(1, 2, blank(1 << 20, false)).orTimeout(SHORT))
                                    .kind())
                            .isEqualTo(Kind.TIMEOUT);
                    MemorySegment buffer = word(0);
                    Request next =
                            rank.ireceive(1, 1, buffer).orTimeout(SHORT).orTimeout(ChronoUnit.FOREVER.getDuration());
                    assertThat(next.test(SHORT.multipliedBy(6))).isFalse();
                    rank.send(1, 3, word(0));
                    next.await();
                    assertThat(numberIn(buffer)).isEqualTo(7);
                },
                rank -> {
                    rank.receive(0, 3, word(0));
                    rank.send(0, 1, word(7));
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLimitOfAnEndedRequestDoesNotHitTheObjectsNextUse(boolean threadSafe) {
        run(
                threadSafe,
                rank -> {
                    for (int i = 0; i < 100; i++) {
                        Request receive = rank.ireceive(0, 1, word(0)).orTimeout(Duration.ofMillis(300));
                        assertThat(receive.cancel()).isTrue();
                        failureOf(receive);
                    }
                    List<Request> later = Stream.generate(() -> rank.ireceive(0, 2, word(0)))
                            .limit(100)
                            .toList();
                    assertThat(later.getFirst().test(Duration.ofMillis(500))).isFalse();
                    later.forEach(_ -> rank.send(0, 2, word(0)));
                    assertThat(Request.awaitAll(later)).hasSize(100).containsOnly(new Status(0, 2, 8));
                },
                _ -> {});
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFutureThatIsGivenUpTakesNoMessage(boolean threadSafe) {
        run(
                threadSafe,
                rank -> {
                    MemorySegment abandoned = word(0);
                    CompletableFuture<Status> cancelled =
                            rank.ireceive(1, 1, abandoned).toCancellableFuture();
                    CompletableFuture<Status> timed =
                            rank.ireceive(1, 1, abandoned).toCancellableFuture().orTimeout(1, TimeUnit.MILLISECONDS);
                    assertThat(cancelled.cancel(false)).isTrue();
                    assertThatThrownBy(timed::join).hasCauseInstanceOf(TimeoutException.class);
                    rank.send(1, 2, word(0));
                    MemorySegment buffer = word(0);
                    CompletableFuture<Status> kept = rank.ireceive(1, 1, buffer).toCancellableFuture();
                    new Party(rank, rank.worker()).driveUntil(kept::isDone);
                    assertThat(kept.cancel(false)).isFalse();
                    assertThat(cancelled).isCancelled();
                    assertThat(List.of(numberIn(abandoned), numberIn(buffer))).containsExactly(0L, 7L);
                },
                rank -> {
                    rank.receive(0, 2, word(0));
                    rank.send(0, 1, word(7));
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void awaitAnyGivesTheOneThatIsDoneAndAwaitAllEndsEveryOne(boolean threadSafe) {
        run(
                threadSafe,
                rank -> {
                    List<Request> requests = new ArrayList<>(List.of(
                            rank.ireceive(1, 1, blank(1, true)),
                            rank.ireceive(1, 2, word(0)),
                            rank.ireceive(1, 3, blank(1, true)),
                            rank.ireceive(1, 4, word(0))));
                    rank.send(1, 0, word(0));
                    assertThat(Request.awaitAny(requests)).isEqualTo(1);
                    assertThat(requests.remove(1).await().tag()).isEqualTo(2);
                    Thread.currentThread().interrupt();
                    assertThatThrownBy(() -> Request.awaitAny(requests)).hasMessageContaining("interrupted");
                    assertThat(Thread.interrupted()).isTrue();
                    rank.send(1, 0, word(0));
                    assertThatThrownBy(() -> Request.awaitAll(requests))
                            .hasMessageContaining("tag 1")
                            .satisfies(
                                    first -> assertThat(first.getSuppressed()).hasSize(1));
                    assertThatThrownBy(requests.getLast()::await).hasMessageContaining("ended already");
                },
                rank -> {
                    rank.receive(0, 0, word(0));
                    rank.send(0, 2, word(0));
                    rank.receive(0, 0, word(0));
                    for (int tag : List.of(1, 3, 4)) rank.send(0, tag, word(0));
                });
    }

    @Test
    void awaitAnyEndsWhenNobodyIsLeftToSend() {
        Ranks.run(2, "shm,self", rank -> {
            rank.barrier();
            if (rank.rank() == 1) return;
            Request any = rank.ireceive(Messenger.ANY_SOURCE, 1, word(0));
            assertThat(Request.awaitAny(List.of(any))).isZero();
            assertThat(failureOf(any).kind()).isEqualTo(Kind.PEER_CLOSED);
        });
    }

    @Test
    void sendReceiveTurnsARingOfLargeMessagesAndLeavesNothingWhenItFails() {
        Ranks.run(3, "shm,self", rank -> {
            Party party = new Party(rank, rank.worker());
            MemorySegment buffer = blank(1 << 20, true);
            rank.sendReceive(party.next(), 1, Party.pattern(rank.rank(), 1 << 20, true), party.previous(), 1, buffer);
            Party.assertPattern(buffer, party.previous());
            assertThatThrownBy(() -> rank.sendReceive(party.next(), 2, buffer, 0, 2, buffer))
                    .hasMessageContaining("overlap");
            assertThatThrownBy(() -> rank.sendReceive(party.next(), 2, buffer, 9, 2, word(0)))
                    .hasMessageContaining("no rank 9");
            rank.worker().flush(Duration.ZERO);
            rank.barrier();
        });
    }

    @Test
    void partsOfArraysNeedNoWrapping() {
        Ranks.run(1, "self", rank -> {
            for (Class<?> type : List.of(byte.class, short.class, int.class, long.class, float.class, double.class)) {
                Object from = Array.newInstance(type, 5);
                Object into = Array.newInstance(type, 5);
                for (byte i = 0; i < 5; i++) Array.setByte(from, i, i);
                Request receive = rank.ireceive(0, 1, into, 1, 3);
                rank.send(0, 1, from, 3, 2);
                receive.await();
                assertThat(IntStream.range(0, 5).mapToDouble(i -> Array.getDouble(into, i)))
                        .containsExactly(0.0, 3.0, 4.0, 0.0, 0.0);
            }
            char[] text = new char[2];
            rank.isend(0, 1, "floe".toCharArray(), 2, 2).await();
            assertThat(rank.receive(0, 1, text, 0, 2).length()).isEqualTo(4);
            assertThat(text).containsExactly('o', 'e');
            assertThatThrownBy(() -> rank.send(0, 1, new double[2][2], 0, 2)).hasMessageContaining("double[][]");
            assertThatThrownBy(() -> rank.send(0, 1, text, 1, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        });
    }
}
