package dev.floe.engine.protocol.tag;

import static dev.floe.engine.api.Messenger.ANY_SOURCE;
import static dev.floe.engine.api.Messenger.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Party;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * With one sender, each receive must get the oldest message that it matches and that no earlier receive got, whatever
 * the timing. Long stretches of like messages reach the fast paths' shortest ways, and the odd one out must leave them.
 */
class MatchingOrderTest {
    private static final int MESSAGES = 10_000;
    private static final int[] LENGTHS = {8, 8, 8, 16, 17, 48, 49, 3000};
    private static final int MAX_LENGTH = 3000;

    private record Message(long number, long tag, int length) {}

    private record Receive(Request request, MemorySegment buffer, Message wanted) {}

    @ParameterizedTest
    @CsvSource({"1, self, 256k, false", "2, shm, 256k, false", "2, shm, 16k, false", "2, shm, 16k, true"})
    void everyReceiveGetsItsOwnMessage(int size, String transport, String ring, boolean threadSafe) {
        List<Message> messages = messages(new Random(size));
        Ranks.run(size, Map.of("transport", transport, "transport_shm_ring_size", ring), threadSafe, rank -> {
            Sending sending = new Sending(rank, rank.rank() == 0 ? messages : List.of());
            if (rank.rank() == size - 1) receiveAll(rank, messages, sending);
            sending.upTo(MESSAGES);
            sending.requests.forEach(Request::await);
        });
    }

    @Test
    void aStoredMessageThatCannotBeCopiedFailsItsReceiveAlone() {
        Ranks.run(1, "self", rank -> {
            MemorySegment freed;
            try (Arena arena = Arena.ofConfined()) {
                freed = arena.allocate(8);
            }
            for (int i = 0; i < 3; i++) rank.send(0, 1, Party.word(i));
            while (rank.worker().progress() > 0) Thread.onSpinWait();
            MemorySegment buffer = Party.word(-1);
            assertThat(Party.failureOf(rank.ireceive(0, 1, freed)).kind()).isEqualTo(RequestException.Kind.BUFFER);
            assertThat(Party.failureOf(rank.ireceive(0, 1, buffer.asSlice(1))).kind())
                    .isEqualTo(RequestException.Kind.TRUNCATED);
            assertThat(rank.receive(0, 1, buffer)).isEqualTo(new Status(0, 1, 8));
            assertThat(Party.numberIn(buffer)).isEqualTo(2);
            assertThat(rank.tryProbe(0, ANY_TAG)).isEmpty();
        });
    }

    private static List<Message> messages(Random random) {
        List<Message> messages = new ArrayList<>();
        long tag = 0;
        int length = 8;
        for (int number = 0; number < MESSAGES; number++) {
            if (random.nextInt(12) == 0) tag = random.nextInt(8) == 0 ? 100 + number : random.nextInt(3);
            if (random.nextInt(12) == 0) length = LENGTHS[random.nextInt(LENGTHS.length)];
            messages.add(new Message(number, tag, length));
        }
        return messages;
    }

    private static void receiveAll(Ranks.Rank rank, List<Message> messages, Sending sending) {
        Random random = new Random(1);
        List<Message> left = new ArrayList<>(messages);
        ArrayDeque<Receive> open = new ArrayDeque<>();
        while (!left.isEmpty()) {
            int ahead = random.nextInt(30) == 0 ? random.nextInt(Math.min(left.size(), 20)) : 0;
            long tag = random.nextInt(30) == 0 ? ANY_TAG : left.get(ahead).tag;
            int source = random.nextInt(30) == 0 ? ANY_SOURCE : 0;
            Message wanted = takeOldest(left, tag);
            MemorySegment buffer = Arena.ofAuto().allocate(MAX_LENGTH, 8);
            if (random.nextInt(10) != 0) sending.upTo(wanted.number + 1 + random.nextInt(40));
            if (random.nextInt(10) == 0) {
                sending.upTo(wanted.number + 1);
                check(rank.receive(source, tag, buffer), buffer, wanted);
            } else {
                open.add(new Receive(rank.ireceive(source, tag, buffer), buffer, wanted));
            }
            if (left.isEmpty() || random.nextInt(8) == 0) awaitAll(open, sending);
        }
    }

    private static Message takeOldest(List<Message> left, long tag) {
        int index = 0;
        while (tag != ANY_TAG && left.get(index).tag != tag) index++;
        return left.remove(index);
    }

    private static void awaitAll(ArrayDeque<Receive> open, Sending sending) {
        for (Receive receive = open.poll(); receive != null; receive = open.poll()) {
            sending.upTo(receive.wanted.number + 1);
            check(receive.request.await(), receive.buffer, receive.wanted);
        }
    }

    private static void check(Status status, MemorySegment buffer, Message wanted) {
        assertThat(buffer.get(ValueLayout.JAVA_LONG, 0)).isEqualTo(wanted.number);
        assertThat(status).isEqualTo(new Status(0, wanted.tag, wanted.length));
    }

    /** Sends to the last rank. A rank that is its own peer does so between its receives. */
    private static final class Sending {
        final List<Request> requests = new ArrayList<>();
        private final Ranks.Rank rank;
        private final List<Message> messages;

        Sending(Ranks.Rank rank, List<Message> messages) {
            this.rank = rank;
            this.messages = messages;
        }

        void upTo(long count) {
            while (requests.size() < Math.min(count, messages.size())) {
                Message message = messages.get(requests.size());
                MemorySegment data = Arena.ofAuto().allocate(message.length, 8);
                data.set(ValueLayout.JAVA_LONG, 0, message.number);
                requests.add(rank.isend(rank.size() - 1, message.tag, data));
            }
        }
    }

    @Test
    void moreMasksThanThereAreIndexesStillMatchInOrder() {
        Ranks.run(1, "self", rank -> {
            List<Long> tags = new ArrayList<>(
                    new Random(2).longs(2000, 0, 1 << 12).boxed().toList());
            for (long tag : tags) rank.send(0, tag, MemorySegment.NULL);
            rank.send(0, 1 << 12, MemorySegment.NULL);
            rank.receive(0, 1 << 12, MemorySegment.NULL);
            Random random = new Random(3);
            while (!tags.isEmpty()) {
                long mask = random.nextInt(24) * 171L;
                long tag = tags.get(random.nextInt(tags.size()));
                Long oldest = tags.stream()
                        .filter(each -> ((each ^ tag) & mask) == 0)
                        .findFirst()
                        .orElseThrow();
                Request receive = rank.ireceive(random.nextBoolean() ? 0 : ANY_SOURCE, tag, mask, MemorySegment.NULL);
                assertThat(receive.await().tag()).isEqualTo(oldest);
                tags.remove(oldest);
            }
        });
    }
}
