package dev.floe.engine.worker;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.pattern;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.testing.HookedPayload;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user's own payloads on a thread-safe worker. */
class PayloadsTest {
    /** Waits for another thread that needs the worker's lock. */
    static Runnable needingTheLock(Endpoint endpoint) {
        return () -> CompletableFuture.supplyAsync(endpoint::isOpen, task -> new Thread(task).start())
                .orTimeout(10, TimeUnit.SECONDS)
                .join();
    }

    @ParameterizedTest
    @CsvSource({"shm, off", "tcp, off", "shm, canary"})
    void noCallOfThemHoldsTheLock(String transport, String guard) {
        Ranks.run(2, Map.of("transport", transport, "memory_guard", guard), true, rank -> {
            Endpoint peer = rank.endpoint(1 - rank.rank());
            Runnable hook = needingTheLock(peer);
            BlockingQueue<Request> fetches = new LinkedBlockingQueue<>();
            MemorySegment fetched = blank(5 << 20, true);
            rank.worker().onMessage(1, message -> fetches.add(message.receiveInto(fetched)));
            rank.barrier();
            for (int size : new int[] {0, 8, 200_001, 5 << 20}) {
                MemorySegment data = rank.allocate(size).copyFrom(pattern(size, size, true));
                MemorySegment early = blank(size, true);
                MemorySegment late = blank(size, true);
                Request posted = peer.ireceive(1, new HookedPayload(early, hook));
                rank.barrier();
                List<Request> sends = List.of(
                        peer.isend(1, data),
                        peer.isend(2, new HookedPayload(data, hook)),
                        peer.isendMessage(1, word(0), new HookedPayload(data, hook)));
                rank.probe(peer.id(), 2);
                peer.ireceive(2, new HookedPayload(late, hook)).await();
                posted.await();
                fetches.take().await();
                for (MemorySegment each : List.of(early, late, fetched.asSlice(0, size))) assertPattern(each, size);
                sends.forEach(Request::await);
            }
        });
    }

    @Test
    void aRequestThatIsGivenUpEndsOnlyWhenItsPayloadHasReturned() {
        Ranks.run(1, Map.of(), true, rank -> {
            Thread user = Thread.currentThread();
            CompletableFuture<Boolean> entered = new CompletableFuture<>();
            CompletableFuture<Boolean> mayReturn = new CompletableFuture<>();
            Request send = rank.isend(0, 1, new HookedPayload(word(1), () -> {
                if (Thread.currentThread().equals(user)) return;
                entered.complete(true);
                mayReturn.join();
            }));
            entered.join();
            assertThat(send.cancel()).isTrue();
            assertThat(send.test(Duration.ofMillis(1))).isFalse();
            mayReturn.completeOnTimeout(true, 100, TimeUnit.MILLISECONDS);
            user.interrupt();
            assertThat(failureOf(send).kind()).isEqualTo(RequestException.Kind.CANCELLED);
            assertThat(mayReturn).isDone();
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void theGuardStillSeesOneChangeInFlight() {
        Ranks.run(1, Map.of("memory_guard", "canary"), true, rank -> {
            MemorySegment data = word(1);
            Request send = rank.issend(0, 1, new HookedPayload(data, () -> {}));
            data.fill((byte) 2);
            rank.receive(0, 1, word(0));
            assertThatThrownBy(send::await).hasMessageContaining("changed while it was in flight");
        });
    }
}
