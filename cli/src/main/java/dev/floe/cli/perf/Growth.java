package dev.floe.cli.perf;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.os.Clock;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Threads;
import dev.floe.engine.protocol.Operation;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** {@code floe perf --growth}: what eight times the work costs. */
final class Growth {
    static final int FACTOR = 8;

    private static final int QUEUE = 2000;
    private static final int TIMED_RUNS = 7;
    private static final int FLUSHES = 100;
    private static final MemorySegment EMPTY = MemorySegment.NULL;

    /**
     * One case.
     *
     * @param unit of {@code small} and {@code large}: nanoseconds or bytes
     * @param expected the ratio of a cost that grows as it should: 8, or 1 for one that must not grow at all
     */
    record Result(String name, int count, String unit, long small, long large, double ratio, int expected) {}

    /** How receives tell the wanted messages, which come second, from the others. */
    private enum Selector {
        SOURCE("two senders on one tag", -1),
        ANY_TAG("any tag", 0),
        MASK("a mask", 1);

        final String label;

        final long mask;

        Selector(String label, long mask) {
            this.label = label;

            this.mask = mask;
        }

        Request receive(ThreeRanks trio, boolean wanted) {
            int source = this == MASK ? Messenger.ANY_SOURCE : wanted ? 2 : 1;
            return trio.receiver.ireceive(source, tag(wanted), mask, EMPTY);
        }

        long tag(boolean wanted) {
            return this == MASK && wanted ? 1 : 0;
        }

        void send(ThreeRanks trio, boolean wanted, int count) {
            ThreeRanks.Rank sender = wanted ? trio.second : trio.first;
            for (int i = 0; i < count; i++) trio.send(sender, tag(wanted));
            trio.deliverFrom(sender);
        }
    }

    private Growth() {}

    static List<Result> run() {
        List<Result> results = new ArrayList<>();
        Catalog.declareVariables();
        for (Selector selector : Selector.values()) {
            results.add(time("queued, " + selector.label, QUEUE, (trio, count) -> queued(trio, count, selector)));
            results.add(time("posted, " + selector.label, QUEUE, (trio, count) -> posted(trio, count, selector)));
        }
        results.add(time("withdrawn offers", QUEUE * 3 / 4, Growth::withdrawals));
        results.add(time("closing regions", QUEUE, Growth::regions));
        results.add(compare("idle flush after requests", 125_000, "ns", 1, 1, Growth::idleFlush));
        results.add(heap("heap after requests", 125_000, Growth::heapAfterRequests));
        results.add(heap("heap with empty messages", 62_500, Growth::heapOfMessages));
        results.add(heap("heap after clients", 100, (_, count) -> heapAfterClients(count)));
        return results;
    }

    private static Result time(String name, int count, ToLongBiFunction<ThreeRanks, Integer> cost) {
        return compare(name, count, "ns", FACTOR, TIMED_RUNS, cost);
    }

    private static Result heap(String name, int count, ToLongBiFunction<ThreeRanks, Integer> cost) {
        return compare(name, count, "bytes", 1, 1, cost);
    }

    private static Result compare(
            String name, int count, String unit, int expected, int runs, ToLongBiFunction<ThreeRanks, Integer> cost) {
        long[] least = {Long.MAX_VALUE, Long.MAX_VALUE};
        for (int run = 0; run < 2 * runs; run++) {
            try (ThreeRanks trio = new ThreeRanks()) {
                least[run % 2] =
                        Math.min(least[run % 2], cost.applyAsLong(trio, run % 2 == 0 ? count : FACTOR * count));
            }
        }
        return new Result(name, count, unit, least[0], least[1], (double) least[1] / least[0], expected);
    }

    private static long nanos(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return System.nanoTime() - start;
    }

    private static long queued(ThreeRanks trio, int count, Selector selector) {
        selector.send(trio, false, count);
        selector.send(trio, true, count);
        return nanos(() -> {
            for (int i = 0; i < 2 * count; i++)
                selector.receive(trio, i < count).await();
        });
    }

    private static long posted(ThreeRanks trio, int count, Selector selector) {
        List<Request> receives = IntStream.range(0, 2 * count)
                .mapToObj(i -> selector.receive(trio, i >= count))
                .toList();
        long nanos = nanos(() -> {
            selector.send(trio, true, count);
            selector.send(trio, false, count);
        });
        receives.forEach(Request::await);
        return nanos;
    }

    private static long withdrawals(ThreeRanks trio, int count) {
        List<Request> sends = IntStream.range(0, count)
                .mapToObj(_ -> trio.first.issend(0, 0, EMPTY))
                .toList();
        trio.deliverFrom(trio.first);
        return nanos(() -> {
            // This is what an interrupt does to a request.
            for (Request send : sends.reversed()) ((Operation) send).abandon();
            trio.deliverFrom(trio.first);
        });
    }

    private static long regions(ThreeRanks trio, int count) {
        Memory memory = trio.receiver.worker.memory();
        MemorySegment block = memory.allocate(128L * count);
        List<Region> regions = IntStream.range(0, count)
                .mapToObj(i -> memory.register("part", block.asSlice(128L * i, 64), Region.Access.READ_ONLY))
                .toList();
        return nanos(() -> regions.forEach(Region::close));
    }

    private static void burst(ThreeRanks trio, int count) {
        List<Request> receives = IntStream.range(0, count)
                .mapToObj(tag -> trio.receiver.ireceive(1, tag, EMPTY))
                .toList();
        for (int tag = 0; tag < count; tag++) trio.send(trio.first, tag);
        receives.forEach(Request::await);
    }

    private static long idleFlush(ThreeRanks trio, int count) {
        burst(trio, count);
        return LongStream.range(0, FLUSHES)
                .map(_ -> nanos(() -> trio.receiver.worker.flush(Duration.ZERO)))
                .min()
                .orElseThrow();
    }

    private static long heapAfterRequests(ThreeRanks trio, int count) {
        burst(trio, count);
        return usedHeap();
    }

    /** Sends for as long as the receiver's budget lets it. */
    private static long heapOfMessages(ThreeRanks trio, int count) {
        int sent = 0;
        Request last = trio.first.isend(0, 0, EMPTY);
        while (++sent < count && last.test()) {
            last.await();
            trio.receiver.worker.progress();
            last = trio.first.isend(0, 0, EMPTY);
        }
        trio.deliverFrom(trio.first);
        long used = usedHeap();
        for (int i = 1; i < sent; i++) trio.receiver.receive(1, 0, EMPTY);
        Request receive = trio.receiver.ireceive(1, 0, EMPTY);
        trio.await(receive);
        trio.await(last);
        return used;
    }

    /** Each client writes two bytes to its stream and leaves, and the server reads one of them. */
    private static long heapAfterClients(int count) {
        byte[] secret = Platform.randomBytes(16);
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Worker server = Catalog.openWorker(true);
                Worker client = Catalog.openWorker(true)) {
            Listener listener = server.listen(
                    anyPort,
                    secret,
                    caller -> caller.accept().stream()
                            .iread(MemorySegment.ofArray(new byte[1]))
                            .whenDone((_, _) -> {}));
            for (int i = 0; i < count; i++) {
                try (Endpoint endpoint = client.connect(listener.address(), secret, Duration.ofMinutes(1))) {
                    endpoint.stream().write(MemorySegment.ofArray(new byte[2]));
                }
            }
            // A connection is released a few ticks after its end.
            Threads.rest(6 * Clock.TICK_MILLIS);
            return usedHeap();
        }
    }

    private static long usedHeap() {
        // The serial collector leaves some garbage in place, except in every fourth full collection.
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return least;
    }
}
