package dev.floe.testing.contract;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.numberIn;
import static dev.floe.testing.contract.Party.pattern;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Active messages. */
public final class MessageContract {
    private MessageContract() {}

    public static void handlersGetHeadersAndPayloadsInOrder(Party party) {
        List<Long> headers = new CopyOnWriteArrayList<>();
        List<MemorySegment> payloads = new CopyOnWriteArrayList<>();
        AtomicInteger done = new AtomicInteger();
        party.worker().onMessage(1, message -> {
            headers.add(numberIn(message.header()));
            MemorySegment buffer = blank(message.length(), headers.size() % 2 == 0);
            payloads.add(buffer);
            message.receiveInto(buffer)
                    .whenDone((status, _) -> done.addAndGet(status.length() == buffer.byteSize() ? 1 : 1000));
        });
        party.group().barrier();
        List<Request> sends = new ArrayList<>();
        for (int size : TagContract.sizes()) {
            MemorySegment payload = pattern(size, size, false);
            sends.add(
                    size % 2 == 0
                            ? party.toNext().isendMessage(1, word(size), payload)
                            : party.toNext().isendMessage(1, word(size), Payload.of(List.of(payload))));
        }
        sends.forEach(Request::await);
        party.driveUntil(() -> done.get() >= TagContract.sizes().length);
        assertThat(done).hasValue(TagContract.sizes().length);
        assertThat(headers)
                .isEqualTo(Arrays.stream(TagContract.sizes())
                        .asLongStream()
                        .boxed()
                        .toList());
        for (MemorySegment payload : payloads) assertPattern(payload, payload.byteSize());
    }

    public static void aHandlerRepliesAndSurvivesThrowing(Party party) {
        AtomicLong answer = new AtomicLong();
        party.worker().onMessage(2, message -> {
            long asked = numberIn(message.payload());
            if (asked < 0) throw new IllegalStateException("a handler that fails on purpose");
            message.replyEndpoint()
                    .isendMessage(ActiveMessage.MAX_ID, word(asked * 2), MemorySegment.NULL)
                    .whenDone((_, _) -> {});
        });
        party.worker().onMessage(ActiveMessage.MAX_ID, message -> answer.set(numberIn(message.header())));
        party.group().barrier();
        party.toNext().sendMessage(2, MemorySegment.NULL, word(-1));
        party.toNext().sendMessage(2, MemorySegment.NULL, word(21));
        party.driveUntil(() -> answer.get() != 0);
        assertThat(answer).hasValue(42);
    }

    public static void aLargePayloadThatNobodyWantsCompletes(Party party) {
        AtomicReference<Throwable> refusal = new AtomicReference<>();
        party.worker().onMessage(3, message -> {
            try {
                party.group().receive(party.previous(), 99, word(0));
            } catch (IllegalStateException e) {
                refusal.set(e);
            }
        });
        party.group().barrier();
        party.toNext().sendMessage(3, pattern(3, ActiveMessage.MAX_HEADER, true), blank(1 << 20, false));
        party.driveUntil(() -> refusal.get() != null);
        assertThat(refusal.get()).hasMessageContaining("must not wait");
        party.group().barrier();
        // The refused wait left no receive behind to swallow this.
        party.group().send(party.next(), 99, word(1));
        party.group().receive(party.previous(), 99, word(0));
    }

    public static void aHandlerMayEchoWhatItSeesEvenWhenTheLinkIsFull(Party party) {
        int count = 400;
        List<Long> echoes = new CopyOnWriteArrayList<>();
        party.worker().onMessage(4, message -> {
            for (int copies = 0; copies < 3; copies++) {
                message.replyEndpoint()
                        .isendMessage(5, MemorySegment.NULL, message.payload())
                        .whenDone((_, _) -> {});
            }
            throw new LinkageError("an error from a handler harms nothing");
        });
        party.worker().onMessage(5, message -> echoes.add(numberIn(message.payload())));
        party.group().barrier();
        MemorySegment payload = blank(1000, false);
        for (long i = 0; i < count; i++) party.toNext().sendMessage(4, MemorySegment.NULL, payload.copyFrom(word(i)));
        party.driveUntil(() -> echoes.size() == 3 * count);
        for (int i = 0; i < 3 * count; i++) assertThat(echoes.get(i)).isEqualTo(i / 3);
    }
}
