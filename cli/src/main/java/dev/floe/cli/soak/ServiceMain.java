package dev.floe.cli.soak;

import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.os.Threads;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A process of the service profile: a server, which can also be ordered to be the clients of another. */
public final class ServiceMain {
    private static final long QUESTION = 1;
    private static final long LAST_WORDS = 2;
    private static final int MAX_LENGTH = 100_000;
    private static final int CLIENTS_AT_ONCE = 8;
    private static final MemorySegment BYTES =
            MemorySegment.ofArray(Conversation.randomBytes(2 * MAX_LENGTH)).asReadOnly();

    private final Worker server;
    private final byte[] secret;
    private final AtomicLong served = new AtomicLong();
    private final AtomicLong wrong = new AtomicLong();

    private ServiceMain(Worker server, byte[] secret) {
        this.server = server;
        this.secret = secret;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        MemberInput orders = new MemberInput();
        // The threads outnumber the cores, so a wait that spins only keeps its peer from running.
        Floe.set("worker_spin_time", "0us");
        Floe.set("worker_yield_time", "0us");
        try (Worker worker = Floe.openThreadSafeWorker()) {
            ServiceMain service = new ServiceMain(worker, orders.secret);
            orders.serve(service.listen(), service::obey);
        }
    }

    /** A message's length decides its bytes. */
    private static MemorySegment message(long length) {
        return BYTES.asSlice(length, length);
    }

    private int listen() {
        for (int i = 0; i < CLIENTS_AT_ONCE; i++) receiveInto(MemorySegment.ofArray(new byte[MAX_LENGTH]));
        // It reads only the start of each stream.
        Listener.Handler greeter = caller -> caller.accept().stream()
                .iread(MemorySegment.ofArray(new byte[1]))
                .whenDone((_, _) -> {});
        return server.listen(Traffic.loopback(0), secret, greeter).address().getPort();
    }

    private void receiveInto(MemorySegment buffer) {
        server.ireceive(0, 0, buffer).whenDone((status, failure) -> {
            if (failure != null && failure.kind() == RequestException.Kind.CLOSED) return;
            if (failure != null || buffer.asSlice(0, status.length()).mismatch(message(status.length())) >= 0) {
                wrong.incrementAndGet();
            } else if (status.tag() == QUESTION) {
                server.endpoint(status.source())
                        .isend(QUESTION, message(status.length()))
                        .whenDone((_, _) -> {});
            } else {
                served.incrementAndGet();
            }
            receiveInto(buffer);
        });
    }

    private List<Long> obey(String[] words) throws IOException, InterruptedException {
        return switch (MemberCommand.valueOf(words[0])) {
            case MEASURE -> Gauges.readWithMalloc();
            case TOTALS -> List.of(served.get(), wrong.get());
            case VISIT ->
                List.of(visit(Integer.parseInt(words[1]), Long.parseLong(words[2]), Integer.parseInt(words[3])));
            default -> throw new IllegalArgumentException("a service does not obey " + words[0]);
        };
    }

    private long visit(int port, long first, int count) throws InterruptedException {
        long[] latencies = new long[count];
        AtomicInteger next = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < CLIENTS_AT_ONCE; i++) {
            threads.add(Threads.startDaemon("floe-soak-client", () -> {
                try (Worker worker = Floe.openWorker()) {
                    for (int at = next.getAndIncrement(); at < count; at = next.getAndIncrement())
                        latencies[at] = visit(worker, port, new SplittableRandom(first + at));
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        Arrays.sort(latencies);
        return latencies[count / 2];
    }

    /** One client's whole life. Gives the nanoseconds from its call to its first answer. */
    private long visit(Worker worker, int port, SplittableRandom random) {
        MemorySegment question = message(random.nextInt(random.nextInt(10) == 0 ? MAX_LENGTH : 1000));
        MemorySegment answer = MemorySegment.ofArray(new byte[(int) question.byteSize()]);
        long start = System.nanoTime();
        try (Endpoint endpoint = worker.connect(Traffic.loopback(port), secret, Member.PATIENCE)) {
            endpoint.send(QUESTION, question);
            endpoint.receive(QUESTION, answer);
            long latency = System.nanoTime() - start;
            if (answer.mismatch(question) >= 0) throw new IllegalStateException("an answer has a wrong byte");
            if (random.nextBoolean()) endpoint.stream().write(message(random.nextInt(10_000)));
            endpoint.send(LAST_WORDS, message(random.nextInt(1000)));
            return latency;
        }
    }
}
