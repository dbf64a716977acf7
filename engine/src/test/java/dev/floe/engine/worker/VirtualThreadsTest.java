package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Request;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.StateReader;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many virtual threads on one thread-safe worker. */
class VirtualThreadsTest {
    private static final int THREADS = 16;
    private static final int CALLS = 200;

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void callersMaySendUnderALockThatAHandlerNeeds(String transport) {
        Ranks.run(2, Map.of("transport", transport), true, rank -> {
            ReentrantLock users = new ReentrantLock();
            AtomicInteger handled = new AtomicInteger();
            rank.worker().onMessage(1, _ -> {
                users.lock();
                try {
                    handled.incrementAndGet();
                } finally {
                    users.unlock();
                }
            });
            rank.barrier();
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                List<Future<?>> all = new ArrayList<>();
                for (int i = 0; i < THREADS; i++) {
                    int tag = i;
                    all.add(threads.submit(
                            rank.rank() == 0 ? () -> call(rank, tag, users) : (Runnable) () -> answer(rank, tag)));
                }
                for (Future<?> each : all) each.get();
            }
            if (rank.rank() == 0) assertThat(handled).hasValue(THREADS * CALLS);
        });
    }

    private static void call(Ranks.Rank rank, int tag, ReentrantLock users) {
        long[] reply = new long[1];
        for (long i = 1; i <= CALLS; i++) {
            Request answer = rank.ireceive(1, tag, MemorySegment.ofArray(reply));
            users.lock();
            try {
                rank.send(1, tag, MemorySegment.ofArray(new long[] {i}));
            } finally {
                users.unlock();
            }
            answer.await();
            assertThat(reply).containsExactly(i);
        }
    }

    private static void answer(Ranks.Rank rank, int tag) {
        MemorySegment word = MemorySegment.ofArray(new long[1]);
        for (int i = 0; i < CALLS; i++) {
            rank.receive(0, tag, word);
            rank.endpoint(0).sendMessage(1, MemorySegment.NULL, MemorySegment.NULL);
            rank.send(0, tag, word);
        }
    }

    @Test
    void aWaitThatLastsIsShownToTools() {
        Ranks.run(1, Map.of(), true, rank -> {
            Thread waiter = Thread.ofVirtual().name("patient").start(() -> rank.receive(0, 1, MemorySegment.NULL));
            Await.until(
                    "the wait's row",
                    () -> StateReader.read(StateFile.current().path()).table(WaitSchema.TABLE).rows().stream()
                            .anyMatch(row -> row.text(WaitSchema.THREAD).equals("patient")));
            rank.send(0, 1, MemorySegment.NULL);
            waiter.join();
        });
    }
}
