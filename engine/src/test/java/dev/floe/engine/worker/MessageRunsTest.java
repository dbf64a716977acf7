package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Active messages that lie in a ring one after another, and are alike. */
class MessageRunsTest {
    private static final int COUNT = 40;

    private static MemorySegment bytes(int length, int value) {
        return MemorySegment.ofArray(new byte[length]).fill((byte) value);
    }

    private static String describe(int id, MemorySegment header, MemorySegment payload) {
        return id + " " + Arrays.toString(header.toArray(ValueLayout.JAVA_BYTE))
                + Arrays.toString(payload.toArray(ValueLayout.JAVA_BYTE));
    }

    /** Sends to itself, so that the messages have all come before the first is handled. */
    private static void sendRun(Ranks.Rank rank) {
        for (int i = 0; i < COUNT; i++) rank.endpoint(0).sendMessage(1, MemorySegment.NULL, bytes(8, i));
    }

    @ParameterizedTest
    @ValueSource(strings = {"self", "shm"})
    void eachComesOnceWholeAndInOrder(String transport) {
        int[] lengths = {0, 8, 16, 17, 48, 49, 1000};
        Ranks.run(1, transport, rank -> {
            List<String> sent = new ArrayList<>();
            List<String> handled = new ArrayList<>();
            ActiveMessage.Handler handler = message -> {
                MemorySegment payload = bytes((int) message.length(), -1);
                message.receiveInto(payload).await();
                handled.add(describe(message.id(), message.header(), payload));
            };
            rank.worker().onMessage(1, handler);
            rank.worker().onMessage(2, handler);
            Endpoint self = rank.endpoint(0);
            Random random = new Random(1);
            for (int run = 0; run < 200; run++) {
                int id = 1 + random.nextInt(2);
                int length = lengths[random.nextInt(lengths.length)];
                int headerLength = random.nextBoolean() ? 0 : length / 2;
                for (int left = random.nextInt(100); left > 0; left--) {
                    MemorySegment header = bytes(headerLength, -sent.size());
                    MemorySegment payload = bytes(length - headerLength, sent.size());
                    sent.add(describe(id, header, payload));
                    self.sendMessage(id, header, payload);
                }
            }
            while (handled.size() < sent.size()) rank.worker().progress();
            assertThat(handled).isEqualTo(sent);
            RowImage counts = Collections.max(
                    Table.rowsOf(EndpointSchema.TABLE),
                    Comparator.comparingLong(row -> row.number(EndpointSchema.WORKER)));
            assertThat(counts.number(EndpointSchema.FRAMES_RECEIVED))
                    .isEqualTo(counts.number(EndpointSchema.FRAMES_SENT))
                    .isEqualTo(sent.size());
        });
    }

    @Test
    void aNewHandlerGetsTheVeryNextMessage() {
        Ranks.run(1, "shm", rank -> {
            int[] handled = new int[2];
            rank.worker().onMessage(1, _ -> {
                if (++handled[0] == COUNT / 2) rank.worker().onMessage(1, _ -> handled[1]++);
            });
            sendRun(rank);
            while (handled[0] + handled[1] < COUNT) rank.worker().progress();
            assertThat(handled).containsExactly(COUNT / 2, COUNT / 2);
        });
    }

    @Test
    void aHandlerThatThrowsLosesNoLaterMessage() {
        Ranks.run(1, "shm", rank -> {
            int[] handled = {0};
            rank.worker().onMessage(1, message -> {
                if (message.payload().get(ValueLayout.JAVA_BYTE, 0) == COUNT / 2)
                    throw new IllegalStateException("meant");
                handled[0]++;
            });
            sendRun(rank);
            rank.send(0, 1, MemorySegment.NULL);
            rank.receive(0, 1, MemorySegment.NULL);
            assertThat(handled[0]).isEqualTo(COUNT - 1);
        });
    }
}
