package dev.floe.testing;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.RankGroup;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Runs the ranks of a job as threads of this JVM, over real transports. */
public final class Ranks {
    /** What one rank does. */
    public interface Body {
        void run(Rank rank) throws Exception;
    }

    /** One rank: its group, and its worker. */
    public static final class Rank extends RankGroup {
        private final LocalWorker worker;

        private Rank(LocalWorker worker) {
            super(worker);
            this.worker = worker;
        }

        public Worker worker() {
            return worker;
        }

        public Endpoint endpoint(int peer) {
            return worker.endpoint(peer);
        }

        public MemorySegment allocate(long bytes) {
            return worker.memory().allocate(bytes);
        }
    }

    private Ranks() {}

    /** Runs with {@code transport} set to the given selection, and throws what the first failing rank threw. */
    public static void run(int size, String transport, Body body) {
        run(size, Map.of("transport", transport), false, body);
    }

    public static void run(int size, Map<String, String> variables, boolean threadSafe, Body body) {
        Catalog.declareVariables();
        try (CloseStack settings = new CloseStack()) {
            variables.forEach((name, value) -> settings.push(Registry.global().override(name, value)));
            List<LocalWorker> workers = IntStream.range(0, size)
                    .mapToObj(rank -> new LocalWorker(
                            new LocalWorker.Place(true, rank, size, true), threadSafe, Catalog.transports()))
                    .toList();
            byte[][] addresses = workers.stream().map(LocalWorker::address).toArray(byte[][]::new);
            runAll(
                    workers.stream()
                            .map(worker -> new Rank(worker.start(addresses)))
                            .toList(),
                    body);
        }
    }

    private static void runAll(List<Rank> ranks, Body body) {
        AtomicReference<AssertionError> failure = new AtomicReference<>();
        List<Thread> threads = new ArrayList<>();
        for (Rank rank : ranks) {
            threads.add(Thread.ofPlatform().daemon().name("rank-" + rank.rank()).start(() -> {
                try (Worker _ = rank.worker) {
                    try {
                        body.run(rank);
                    } catch (Throwable e) {
                        failure.compareAndSet(null, new AssertionError("rank " + rank.rank() + ": " + e, e));
                    }
                    rank.release();
                } catch (RuntimeException e) {
                    failure.compareAndSet(null, new AssertionError("closing rank " + rank.rank() + ": " + e, e));
                }
            }));
        }
        try {
            for (Thread thread : threads) {
                if (!thread.join(Await.DEADLINE)) {
                    AssertionError stuck = new AssertionError(thread.getName() + " is stuck", failure.get());
                    stuck.setStackTrace(thread.getStackTrace());
                    throw stuck;
                }
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        } finally {
            threads.forEach(Thread::interrupt);
        }
        if (failure.get() != null) throw failure.get();
    }
}
