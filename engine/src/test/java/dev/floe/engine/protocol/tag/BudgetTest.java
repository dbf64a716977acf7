package dev.floe.engine.protocol.tag;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.pattern;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.state.Table;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void pastTheBudgetSendsWaitButLaterMessagesStillPass(String transport) {
        Ranks.run(2, Map.of("transport", transport, "protocol_tag_unexpected_budget", "64k"), false, rank -> {
            int count = 200;
            if (rank.rank() == 0) {
                List<Request> sends = IntStream.range(0, count)
                        .mapToObj(i -> rank.isend(1, 1, pattern(i, 704, false)))
                        .toList();
                rank.send(1, 2, word(0));
                assertThat(sends.stream().filter(Request::test)).hasSize(64);
                rank.barrier();
                sends.forEach(Request::await);
                rank.barrier();
                assertThat(rank.isend(1, 3, word(0)).test())
                        .as("done at once, with the credit back")
                        .isTrue();
            } else {
                rank.receive(0, 2, word(0));
                rank.barrier();
                MemorySegment buffer = blank(704, false);
                for (int i = 0; i < count; i++) {
                    rank.receive(0, 1, buffer);
                    assertPattern(buffer, i);
                }
                rank.barrier();
                rank.receive(0, 3, buffer);
            }
        });
    }

    @Test
    void aChangedEagerLimitActsAtOnce() {
        Ranks.run(1, "self", rank -> {
            rank.send(0, 1, word(0));
            try (Handle _ = Registry.global().override("protocol_eager_limit", "4")) {
                Request send = rank.isend(0, 1, word(0));
                assertThat(send.test(Duration.ofMillis(10))).isFalse();
                rank.receive(0, 1, word(0));
                rank.receive(0, 1, word(0));
                send.await();
            }
        });
    }

    private static long stored() {
        return Table.rowsOf(QueueSchema.TABLE).stream()
                .filter(row -> row.text(QueueSchema.KIND).equals("unexpected"))
                .count();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100_000})
    void emptyMessagesAndOffersCountWhileNothingWaitsForTheirSender(int length) {
        Ranks.run(2, Map.of("transport", "shm", "protocol_tag_unexpected_budget", "64k"), false, rank -> {
            int count = 2000;
            MemorySegment data = blank(length, false);
            if (rank.rank() == 0) {
                List<Request> sends = IntStream.range(0, count)
                        .mapToObj(i -> rank.isend(1, i, data))
                        .toList();
                rank.endpoint(1).stream().write(word(0));
                sends.forEach(Request::await);
            } else {
                rank.endpoint(0).stream().readFully(word(0));
                assertThat(stored()).isBetween(1L, 5 * 65_536L / 4 / 320);
                assertThat(rank.probe(Messenger.ANY_SOURCE, count / 2).length()).isEqualTo(length);
                rank.receive(0, count - 1, data);
                for (int i = 0; i < count - 1; i++)
                    assertThat(rank.receive(0, Messenger.ANY_TAG, data).tag()).isEqualTo(i);
            }
        });
    }
}
