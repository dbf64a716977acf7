package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.variable.Overrides;
import dev.floe.testing.Await;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Back pressure without blocking. */
class WritabilityTest {
    private static final byte[] SECRET = {1, 2, 3};
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final int WATERMARK = 256 << 10;

    private static Worker open(boolean threadSafe, String transport) {
        Catalog.declareVariables();
        return Catalog.openWorker(
                threadSafe,
                Overrides.NONE
                        .with("transport", transport)
                        .with("protocol_tag_unexpected_budget", "64k")
                        .with("protocol_send_watermark", Integer.toString(WATERMARK)));
    }

    /** Sends whenever the endpoint is writable, and never waits. */
    private static final class Producer {
        final CompletableFuture<Integer> done = new CompletableFuture<>();
        final Endpoint to;
        final Supplier<Request> send;
        final int total;
        final AtomicInteger pending = new AtomicInteger();
        int started;
        int mostPending;
        int pauses;

        Producer(Endpoint to, int total, Supplier<Request> send) {
            this.to = to;
            this.total = total;
            this.send = send;
        }

        void run() {
            for (; started < total && to.isWritable(); started++) {
                mostPending = Math.max(mostPending, pending.incrementAndGet());
                send.get().whenDone((_, _) -> pending.decrementAndGet());
            }
            if (started == total) {
                done.complete(mostPending);
            } else {
                pauses++;
                var _ = to.onWritable().thenRun(this::run);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "tag, 0, shm, false",
        "tag, 1000, tcp, true",
        "tag, 100000, shm, true",
        "tag, 100000, tcp, false",
        "message, 1000, shm, false",
        "message, 100000, tcp, false",
        "stream, 10000, shm, true"
    })
    void aProducerIsHeldBackByASlowPeerAndThenGoesOn(String service, int bytes, String transport, boolean threadSafe)
            throws InterruptedException {
        int fit = WATERMARK / (bytes + 320) + 1;
        int total = 4 * fit + 200;
        MemorySegment data = MemorySegment.ofArray(new byte[bytes]);
        MemorySegment room = MemorySegment.ofArray(new byte[bytes]);
        AtomicInteger handled = new AtomicInteger();
        try (Worker server = open(false, transport);
                Worker client = open(threadSafe, transport)) {
            server.onMessage(1, _ -> handled.incrementAndGet());
            var listener = server.listen(ANY_PORT, SECRET, caller -> caller.accept());
            var connecting = client.connectAsync(listener.address(), SECRET, Await.DEADLINE);
            Await.until("they connect", () -> server.progress() + client.progress() >= 0 && connecting.isDone());
            Endpoint to = connecting.join();
            Endpoint from = server.endpoints().getFirst();
            assertThat(to.onWritable()).isCompleted();
            Producer producer = new Producer(to, total, () -> switch (service) {
                case "tag" -> to.isend(1, data);
                case "message" -> to.isendMessage(1, MemorySegment.NULL, data);
                default -> to.stream().iwrite(data);
            });
            producer.run();
            assertThat(to.isWritable()).isFalse();
            assertThat(producer.done).isNotDone();

            Thread consumer = Thread.ofPlatform().start(() -> {
                for (int i = 0; i < total; i++) {
                    if (service.equals("tag")) from.receive(1, room);
                    else if (service.equals("stream")) from.stream().readFully(room);
                    else while (handled.get() <= i) server.progress(Duration.ofMillis(10));
                }
            });
            while (consumer.isAlive()) client.progress(Duration.ofMillis(1));
            consumer.join();
            assertThat(producer.pauses).isPositive();
            // Sends that are done may still be waiting for their callbacks.
            assertThat(producer.done.join()).isLessThan(total);
            client.flush(Await.DEADLINE);
            assertThat(to.isWritable()).isTrue();
        }
    }

    @Test
    void itIsWritableAgainAtHalfAndNeverAfterItsEnd() {
        Worker worker = open(false, "self");
        Endpoint self = worker.endpoint(0);
        MemorySegment quarter = MemorySegment.ofArray(new byte[WATERMARK / 4 - 320]);
        List<Request> sends = new ArrayList<>();
        while (self.isWritable()) sends.add(self.issend(1, quarter));
        assertThat(sends).hasSize(4);
        self.onWritable().cancel(false);
        var room = self.onWritable();
        sends.removeLast().orTimeout(Duration.ZERO).whenDone((_, _) -> {});
        worker.progress();
        assertThat(room).isNotDone();
        sends.removeLast().orTimeout(Duration.ZERO).whenDone((_, _) -> {});
        worker.progress();
        assertThat(room).isCompleted();

        while (self.isWritable()) sends.add(self.issend(1, quarter));
        var never = self.onWritable();
        sends.forEach(send -> send.whenDone((_, _) -> {}));
        assertThatThrownBy(() -> worker.close(Duration.ZERO)).isInstanceOf(RequestException.class);
        assertThat(never.exceptionNow()).isInstanceOf(RequestException.class);
        assertThat(self.isWritable()).isFalse();
        assertThat(self.onWritable()).isCompletedExceptionally();
    }
}
