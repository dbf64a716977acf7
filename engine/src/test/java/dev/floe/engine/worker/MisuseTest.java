package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.variable.Overrides;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a strict worker refuses every time, and what any other must still allow. */
class MisuseTest {
    private static final MemorySegment DATA = MemorySegment.ofArray(new long[1]);

    private static Worker strict(boolean threadSafe) {
        Catalog.declareVariables();
        // Shared memory has the fast paths.
        return Catalog.openWorker(
                threadSafe, Overrides.NONE.with("worker_strict", "true").with("transport", "shm"));
    }

    private static void inAnotherThread(Runnable action) {
        CompletableFuture.runAsync(
                        action, task -> Thread.ofPlatform().name("other").start(task))
                .join();
    }

    @Test
    void aStrictWorkerRefusesEveryOtherThreadAndIsUnharmed() {
        try (Worker worker = strict(false)) {
            Endpoint self = worker.endpoint(0);
            self.send(1, DATA);
            Request done = self.ireceive(1, DATA);
            Request pending = self.ireceive(2, DATA);
            List<Runnable> calls = List.of(
                    () -> self.send(1, DATA),
                    () -> self.isend(1, DATA),
                    () -> self.receive(1, DATA),
                    () -> self.ireceive(1, DATA),
                    () -> self.isendMessage(1, MemorySegment.NULL, DATA),
                    () -> self.tryClaim(1, Duration.ZERO),
                    () -> worker.onMessage(1, null),
                    () -> worker.progress(Duration.ZERO),
                    worker::progress,
                    worker::endpoints,
                    worker::close,
                    self::stream,
                    self::close,
                    pending::await,
                    pending::test,
                    pending::cancel);
            for (Runnable call : calls) {
                assertThatThrownBy(() -> inAnotherThread(call))
                        .cause()
                        .isInstanceOf(WrongThreadException.class)
                        .hasMessageContainingAll("thread 'other'", "thread-safe", "worker_strict");
            }
            inAnotherThread(worker::wakeUp);
            self.send(2, DATA);
            Request.awaitAll(List.of(done, pending));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStrictWorkerRefusesBlockingCallsThatWouldNotHaveWaited(boolean threadSafe) {
        try (Worker worker = strict(threadSafe)) {
            Endpoint self = worker.endpoint(0);
            try (Region region = worker.memory().register(worker.memory().allocate(8));
                    RemoteRegion remote = self.unpack(region.key())) {
                self.send(1, DATA);
                self.stream().write(DATA);
                List<Runnable> calls = List.of(
                        () -> self.send(2, DATA),
                        () -> self.sendMessage(2, MemorySegment.NULL, DATA),
                        () -> self.receive(1, DATA),
                        () -> worker.receive(1, DATA),
                        () -> self.claim(1),
                        () -> self.stream().write(DATA),
                        () -> self.stream().read(DATA),
                        () -> remote.put(0, DATA),
                        () -> remote.atomicLong(RemoteRegion.Atomic.ADD, 0, 1),
                        self::fence);
                Queue<String> outcomes = new ConcurrentLinkedQueue<>();
                Runnable tryAll = () -> calls.forEach(call -> outcomes.add(String.valueOf(catchThrowable(call::run))));
                worker.onMessage(1, _ -> tryAll.run());
                self.sendMessage(1, MemorySegment.NULL, DATA);
                Await.until("the handler has run", () -> worker.progress() >= 0 && outcomes.size() == calls.size());
                self.isend(3, DATA).whenDone((_, _) -> tryAll.run());
                Await.until(
                        "the callback has run", () -> worker.progress() >= 0 && outcomes.size() == 2 * calls.size());
                assertThat(outcomes).allMatch(outcome -> outcome.contains("must not wait"));
                assertThat(self.receive(Group.ANY_TAG, DATA).tag()).isEqualTo(1);
                assertThat(self.receive(Group.ANY_TAG, DATA).tag()).isEqualTo(3);
            }
        }
    }

    @Test
    void aJobThatIsMadeStrictRefusesThemToo() {
        Ranks.run(1, Map.of("worker_strict", "true"), true, rank -> {
            CompletableFuture<Throwable> outcome = new CompletableFuture<>();
            rank.worker()
                    .onMessage(
                            1, _ -> outcome.complete(catchThrowable(() -> rank.send(0, 1, Payload.of(List.of(DATA))))));
            rank.endpoint(0).sendMessage(1, MemorySegment.NULL, DATA);
            assertThat(outcome.join()).hasMessageContaining("must not wait");
        });
    }

    @Test
    void aPlainJobRefusesASecondThreadWhileOneWaits() {
        CompletableFuture<Throwable> intrusion = new CompletableFuture<>();
        Ranks.run(2, "shm", rank -> {
            if (rank.rank() == 1) {
                rank.receive(0, 1, DATA);
                intrusion.join();
                rank.send(0, 2, DATA);
                return;
            }
            rank.send(1, 1, DATA);
            Thread owner = Thread.currentThread();
            Thread.ofPlatform().start(() -> {
                Await.until(
                        "the owner rests in its wait",
                        () -> Arrays.toString(owner.getStackTrace()).contains("linger"));
                intrusion.complete(catchThrowable(() -> rank.send(1, 3, DATA)));
            });
            rank.receive(1, 2, DATA);
        });
        assertThat(intrusion.join()).isInstanceOf(WrongThreadException.class).hasMessageContaining("joinThreadSafe");
    }

    @Test
    void aPlainJobMayBeHandedOverAndItsHandlerMaySendWhatFits() {
        Ranks.run(1, "shm", rank -> {
            Object lock = new Object();
            try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
                List<CompletableFuture<Void>> turns = new ArrayList<>();
                for (int i = 0; i < 200; i++) {
                    turns.add(CompletableFuture.runAsync(
                            () -> {
                                synchronized (lock) {
                                    Request receive = rank.ireceive(0, 1, DATA);
                                    rank.send(0, 1, DATA);
                                    receive.await();
                                }
                            },
                            pool));
                }
                turns.forEach(CompletableFuture::join);
            }
            rank.worker().onMessage(1, _ -> inAnotherThread(() -> rank.send(0, 2, DATA)));
            rank.endpoint(0).sendMessage(1, MemorySegment.NULL, DATA);
            assertThat(rank.receive(0, 2, DATA).length()).isEqualTo(8);
        });
    }
}
