package dev.floe.cli.perf;

import dev.floe.engine.api.Request;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.RankGroup;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** Three ranks that one thread drives, so that a measurement of one of them does not depend on a scheduler. */
final class ThreeRanks implements AutoCloseable {
    // An active message that shows that the earlier messages have arrived.
    private static final int ARRIVED = 1;

    final Rank receiver;
    final Rank first;
    final Rank second;

    private final List<Rank> all;
    private int arrivals;

    static final class Rank extends RankGroup {
        final LocalWorker worker;

        private Rank(LocalWorker worker) {
            super(worker);
            this.worker = worker;
        }
    }

    ThreeRanks() {
        List<LocalWorker> workers = IntStream.range(0, 3)
                .mapToObj(rank ->
                        new LocalWorker(new LocalWorker.Place(true, rank, 3, true), false, Catalog.transports()))
                .toList();
        byte[][] addresses = workers.stream().map(LocalWorker::address).toArray(byte[][]::new);
        all = workers.stream().map(worker -> new Rank(worker.start(addresses))).toList();
        receiver = all.get(0);
        first = all.get(1);
        second = all.get(2);
        receiver.worker.onMessage(ARRIVED, _ -> arrivals++);
        deliverFrom(first);
        deliverFrom(second);
    }

    /** Sends an empty message, and lets the receiver make room for it. */
    void send(Rank sender, long tag) {
        await(sender.isend(0, tag, MemorySegment.NULL));
    }

    /** Returns when the receiver has taken in all that the sender has sent. */
    void deliverFrom(Rank sender) {
        int before = arrivals;
        await(sender.worker.endpoint(0).isendMessage(ARRIVED, MemorySegment.NULL, MemorySegment.NULL));
        while (arrivals == before) progress();
    }

    void await(Request request) {
        while (!request.test()) progress();
        request.await();
    }

    private void progress() {
        for (Rank rank : all) rank.worker.progress();
    }

    @Override
    public void close() {

        for (Rank rank : all) rank.worker.close();
    }
}
