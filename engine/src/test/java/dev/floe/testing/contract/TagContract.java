package dev.floe.testing.contract;

import static dev.floe.engine.api.Messenger.ANY_SOURCE;
import static dev.floe.engine.api.Messenger.ANY_TAG;
import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.numberIn;
import static dev.floe.testing.contract.Party.pattern;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.spi.Link;
import dev.floe.engine.transport.ofi.OfiVariables;
import dev.floe.engine.transport.shm.ShmVariables;
import dev.floe.engine.transport.tcp.TcpVariables;
import dev.floe.testing.Await;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Tagged messages. */
public final class TagContract {
    private static final int LARGE = 200_000;

    private TagContract() {}

    /** The sizes around each limit at which a message takes another way, as the variables now set them. */
    static int[] sizes() {
        LongStream limits = LongStream.of(
                Long.BYTES,
                RingLayout.INLINE_BYTES,
                RingLayout.SLOT_INLINE_BYTES,
                Long.highestOneBit(ShmVariables.RING_SIZE.get()) / 8,
                RingLayout.MAX_FAST_BYTES,
                OfiVariables.FRAME_SIZE.get(),
                ProtocolVariables.EAGER_LIMIT.get(),
                Link.PAYLOAD_LIMIT,
                TcpVariables.FRAME_SIZE.get());
        return LongStream.concat(
                        LongStream.of(0, 1, 1000, 3_000_000),
                        limits.flatMap(limit -> LongStream.of(limit - 1, limit, limit + 1)))
                .filter(size -> size >= 0 && size <= 3_000_000)
                .distinct()
                .sorted()
                .mapToInt(Math::toIntExact)
                .toArray();
    }

    public static void everySizeArrivesIntact(Party party) {
        Group group = party.group();
        for (int size : sizes()) {
            for (int kind = 0; kind < 8; kind++) {
                boolean unexpected = (kind & 1) != 0;
                MemorySegment buffer = blank(size + 16, (kind & 2) != 0);
                Request receive = unexpected ? null : group.ireceive(party.previous(), size, buffer);
                Request send = group.isend(party.next(), size, pattern(size + kind, size, (kind & 4) != 0));
                if (unexpected) {
                    assertThat(group.probe(party.previous(), size).length()).isEqualTo(size);
                    receive = group.ireceive(party.previous(), size, buffer);
                }
                assertThat(receive.await()).isEqualTo(new Status(party.previous(), size, size));
                send.await();
                assertPattern(buffer.asSlice(0, size), size + kind);
                assertThat(buffer.asSlice(size).toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
            }
        }
    }

    public static void messagesOfMixedSizesKeepTheirOrder(Party party) {
        int[] sizes = new Random(1)
                .ints(3000, 0, 100)
                .map(draw -> draw == 0 ? LARGE : 8 + draw * draw)
                .toArray();
        List<Request> sends = new ArrayList<>();
        for (int i = 0; i < sizes.length; i++)
            sends.add(party.group().isend(party.next(), i % 3, pattern(i, sizes[i], true)));
        MemorySegment buffer = blank(LARGE, false);
        for (int i = 0; i < sizes.length; i++) {
            Status status = party.group().receive(party.previous(), i % 2 == 0 ? ANY_TAG : i % 3, buffer);
            assertThat(status).isEqualTo(new Status(party.previous(), i % 3, sizes[i]));
            assertPattern(buffer.asSlice(0, sizes[i]), i);
        }
        sends.forEach(Request::await);
    }

    public static void theEarliestMatchingReceiveWins(Party party) {
        Group group = party.group();
        List<MemorySegment> buffers = Stream.generate(() -> word(-1)).limit(5).toList();
        List<Request> receives = List.of(
                group.ireceive(party.previous(), 0x1f, buffers.get(0)),
                group.ireceive(ANY_SOURCE, 0x20, 0xf0, buffers.get(1)),
                group.ireceive(ANY_SOURCE, 0x25, buffers.get(2)),
                group.ireceive(party.previous(), ANY_TAG, buffers.get(3)),
                group.ireceive(party.previous(), 0x25, buffers.get(4)));
        group.barrier();
        for (int i = 1; i <= 4; i++) group.send(party.next(), 0x25, word(i));
        group.send(party.next(), 0x1f, word(0));
        assertThat(receives.stream().map(Request::await).map(Status::tag))
                .containsExactly(0x1fL, 0x25L, 0x25L, 0x25L, 0x25L);
        assertThat(buffers.stream().map(Party::numberIn)).containsExactly(0L, 1L, 2L, 3L, 4L);
    }

    public static void tagsHaveSixtyFourBits(Party party) {
        long[] tags = {Long.MIN_VALUE, -2, 1L << 32, 0, Long.MAX_VALUE};
        for (long tag : tags) party.group().send(party.next(), tag, word(tag));
        MemorySegment buffer = word(1);
        for (int i = tags.length - 1; i >= 0; i--) {
            party.group().receive(party.previous(), tags[i], buffer);
            assertThat(numberIn(buffer)).isEqualTo(tags[i]);
        }
    }

    public static void manyDistinctTagsMatchInAnyOrder(Party party) {
        int count = 5000;
        MemorySegment results = blank(count * 8L, false);
        List<Request> receives = new ArrayList<>();
        for (long tag = 0; tag < count; tag += 2)
            receives.add(party.group().ireceive(party.previous(), tag << 20, results.asSlice(tag * 8, 8)));
        for (long tag = count - 1L; tag >= 0; tag--) party.group().send(party.next(), tag << 20, word(tag));
        for (long tag = 1; tag < count; tag += 2)
            party.group().receive(ANY_SOURCE, tag << 20, results.asSlice(tag * 8, 8));
        receives.forEach(Request::await);
        for (long tag = 0; tag < count; tag++)
            assertThat(results.getAtIndex(ValueLayout.JAVA_LONG, tag)).isEqualTo(tag);
    }

    public static void aSmallBufferFailsAndStaysUntouched(Party party) {
        for (int size : new int[] {100, LARGE}) {
            Request send = party.group().isend(party.next(), 1, pattern(1, size, false));
            MemorySegment room = blank(size, false);
            RequestException failure = failureOf(party.group().ireceive(party.previous(), 1, room.asSlice(0, 60)));
            assertThat(failure.kind()).isEqualTo(RequestException.Kind.TRUNCATED);
            assertThat(failure).hasMessageContaining(size + " bytes").hasMessageContaining("only 60");
            assertThat(room.toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
            send.await();
        }
    }

    public static void aSynchronousSendWaitsForItsReceive(Party party) {
        for (int size : new int[] {0, 8}) {
            Request send = party.group().issend(party.next(), 2, pattern(2, size, true));
            party.group().probe(party.previous(), 2);
            assertThat(send.test(Duration.ofMillis(20))).isFalse();
            assertThat(send.cancel()).isFalse();
            party.group().barrier();
            assertThat(party.group().receive(party.previous(), 2, word(0)).length())
                    .isEqualTo(size);
            send.await();
        }
    }

    public static void aCancelledReceiveLeavesTheMessageToTheNext(Party party) {
        Request first = party.group().ireceive(party.previous(), 3, word(0));
        assertThat(party.group().tryProbe(ANY_SOURCE, 3)).isEmpty();
        assertThat(first.cancel()).isTrue();
        assertThat(failureOf(first).kind()).isEqualTo(RequestException.Kind.CANCELLED);
        assertThatThrownBy(first::await)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("ended already");
        party.group().barrier();
        party.group().send(party.next(), 3, word(9));
        party.driveUntil(() -> party.group().tryProbe(ANY_SOURCE, ANY_TAG).isPresent());
        MemorySegment buffer = word(0);
        party.group().receive(party.previous(), 3, buffer);
        assertThat(numberIn(buffer)).isEqualTo(9);
    }

    public static void segmentListsGatherAndScatter(Party party) {
        for (int size : new int[] {100, LARGE}) {
            MemorySegment source = pattern(4, size, false);
            MemorySegment target = blank(size, true);
            Request send = party.group()
                    .isend(
                            party.next(),
                            4,
                            Payload.of(List.of(source.asSlice(0, 3), MemorySegment.NULL, source.asSlice(3))));
            party.group()
                    .receive(
                            party.previous(),
                            4,
                            Payload.of(List.of(target.asSlice(0, size - 7), target.asSlice(size - 7))));
            send.await();
            assertPattern(target, 4);
        }
    }

    public static void callbacksAndFuturesHearTheOutcome(Party party) {
        CompletableFuture<Status> fitting =
                party.group().ireceive(party.previous(), 5, word(0)).toFuture();
        CompletableFuture<Status> small =
                party.group().ireceive(party.previous(), 5, blank(1, true)).toFuture();
        AtomicInteger sent = new AtomicInteger();
        party.group()
                .issend(party.next(), 5, word(1))
                .whenDone((_, _) -> party.group()
                        .isend(party.next(), 5, word(2))
                        .whenDone((_, failure) -> sent.set(failure == null ? 1 : -1)));
        party.driveUntil(() -> fitting.isDone() && small.isDone() && sent.get() != 0);
        assertThat(sent).hasValue(1);
        assertThat(fitting.join().length()).isEqualTo(8);
        assertThat(small.exceptionNow()).hasMessageContaining("holds only 1");
    }

    public static void anArenaClosedUnderARequestFailsOnlyThatRequest(Party party) {
        Group group = party.group();
        Request receive;
        Request send;
        try (Arena arena = Arena.ofShared()) {
            receive = group.ireceive(party.previous(), 6, arena.allocate(LARGE));
            send = group.isend(party.next(), 7, arena.allocate(LARGE));
        }
        group.barrier();
        Request sound = group.isend(party.next(), 6, pattern(6, LARGE, false));
        assertThat(failureOf(group.ireceive(party.previous(), 7, blank(LARGE, false)))
                        .kind())
                .isEqualTo(RequestException.Kind.CANCELLED);
        assertThat(failureOf(receive).kind()).isEqualTo(RequestException.Kind.BUFFER);
        assertThat(failureOf(send).kind()).isEqualTo(RequestException.Kind.BUFFER);
        sound.await();
    }

    public static void anInterruptAbandonsTheWait(Party party) {
        Request send = party.group().issend(party.next(), 8, word(1));
        party.group().probe(party.previous(), 8);
        party.group().barrier();
        Thread.currentThread().interrupt();
        assertThat(failureOf(send).kind()).isEqualTo(RequestException.Kind.INTERRUPTED);
        assertThat(Thread.interrupted()).isTrue();
        party.driveUntil(() -> party.group().tryProbe(party.previous(), 8).isEmpty());
    }

    public static void flushWaitsForPendingSends(Party party) {
        Request send = party.group().isend(party.next(), 9, pattern(9, LARGE, false));
        assertThatThrownBy(() -> party.toNext().flush(Duration.ofMillis(10))).hasMessageContaining("with tag 9");
        party.group().barrier();
        Request receive = party.group().ireceive(party.previous(), 9, blank(LARGE, false));
        party.toNext().flush(Await.DEADLINE);
        assertThat(send.test(Duration.ZERO)).isTrue();
        send.await();
        receive.await();
    }

    public static void aCallbackThatRepostsDoesNotOverflowTheStack(Party party) {
        int count = 20_000;
        MemorySegment buffer = word(0);
        for (int i = 0; i <= count; i++) party.group().send(party.next(), i < count ? 10 : 11, buffer);
        party.group().receive(party.previous(), 11, buffer);
        AtomicInteger left = new AtomicInteger(count);
        repost(party, buffer, left);
        party.driveUntil(() -> left.get() == 0);
    }

    private static void repost(Party party, MemorySegment buffer, AtomicInteger left) {
        party.group().ireceive(party.previous(), 10, buffer).whenDone((_, _) -> {
            if (left.decrementAndGet() > 0) repost(party, buffer, left);
        });
    }

    public static void allocatedBuffersArriveIntactAndFreedOnesFail(Party party) {
        Memory memory = party.worker().memory();
        for (int size : new int[] {70_000, 3_000_000}) {
            MemorySegment source = memory.allocate(size + 5L).asSlice(5).copyFrom(pattern(size, size, true));
            MemorySegment target = blank(size, size > LARGE);
            Request send = party.group().isend(party.next(), 12, source);
            party.group().receive(party.previous(), 12, target);
            send.await();
            assertPattern(target, size);
        }
        MemorySegment doomed = memory.allocate(LARGE);
        Request send = party.group().isend(party.next(), 13, doomed);
        memory.free(doomed);
        party.group().barrier();
        assertThat(failureOf(party.group().ireceive(party.previous(), 13, blank(LARGE, false)))
                        .kind())
                .isEqualTo(RequestException.Kind.CANCELLED);
        assertThat(failureOf(send).kind()).isEqualTo(RequestException.Kind.BUFFER);
    }
}
