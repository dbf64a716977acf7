package dev.floe.cli.soak;

import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.os.Threads;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** A member's conversations. It calls each other member from a plain worker, and answers all on a thread-safe one. */
final class Traffic implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration IDLE_TIME = Duration.ofMillis(50);

    final AtomicLong bytes = new AtomicLong();
    final AtomicLong finished = new AtomicLong();
    final AtomicLong broken = new AtomicLong();

    private final byte[] secret;
    private final Worker server = Floe.openThreadSafeWorker();
    private final Listener listener;
    private final Map<Integer, Conversation> answered = new ConcurrentHashMap<>();
    private final AtomicInteger underWay = new AtomicInteger();
    private final AtomicIntegerArray ports;
    private final AtomicLongArray finishedWith;
    private final List<Thread> callers = new ArrayList<>();
    private volatile boolean closed;

    Traffic(int others, long seed, byte[] secret) {
        this.secret = secret.clone();
        ports = new AtomicIntegerArray(others);
        finishedWith = new AtomicLongArray(others);
        server.onMessage(Conversation.HANDLER, message -> {
            Conversation conversation = answered.get(message.replyEndpoint().id());
            if (conversation != null) conversation.accept(message);
        });
        listener = server.listen(loopback(0), secret, caller -> {
            Endpoint endpoint = caller.accept();
            underWay.incrementAndGet();
            Thread.ofVirtual().start(() -> converse(() -> answer(endpoint)));
        });
        SplittableRandom seeds = new SplittableRandom(seed);
        for (int other = 0; other < others; other++) {
            int line = other;
            SplittableRandom own = seeds.split();
            callers.add(Thread.ofPlatform().name("soak-caller-" + line).start(() -> keepCalling(line, own)));
        }
    }

    static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    int port() {
        return listener.address().getPort();
    }

    /** Port 0 rests the line, once its conversation is over. */
    void direct(int line, int port) {
        ports.set(line, port);
    }

    /** For each line, how many conversations have run to their end. */
    List<Long> progress() {
        return IntStream.range(0, finishedWith.length())
                .mapToObj(finishedWith::get)
                .toList();
    }

    int underWay() {
        return underWay.get();
    }

    private void keepCalling(int line, SplittableRandom seeds) {
        try (Worker worker = Floe.openWorker()) {
            while (!closed) {
                int port = ports.get(line);
                if (port != 0) underWay.incrementAndGet();
                if (port != 0 && converse(() -> call(worker, port, seeds.nextLong()))) {
                    finishedWith.incrementAndGet(line);
                    finished.incrementAndGet();
                } else {
                    if (port != 0) broken.incrementAndGet();
                    worker.progress(IDLE_TIME);
                }
            }
        }
    }

    private void call(Worker worker, int port, long seed) {
        try (Endpoint endpoint = worker.connect(loopback(port), secret, CONNECT_TIMEOUT);
                Conversation conversation = new Conversation(worker.memory(), endpoint)) {
            bytes.addAndGet(conversation.lead(seed));
        }
    }

    private void answer(Endpoint endpoint) {
        try (endpoint;
                Conversation conversation = new Conversation(server.memory(), endpoint)) {
            answered.put(endpoint.id(), conversation);
            conversation.follow();
        } finally {
            answered.remove(endpoint.id());
        }
    }

    /** Tells whether the conversation ran to its end. A failure that no mishap explains is thrown. */
    private boolean converse(Runnable conversation) {
        try {
            conversation.run();
            return true;
        } catch (RequestException e) {
            return switch (e.kind()) {
                // A peer that has given the conversation up has also revoked its region.
                case PEER_FAILED, PEER_CLOSED, TIMEOUT, NO_MEMORY, ACCESS -> false;
                default -> throw e;
            };
        } finally {
            underWay.decrementAndGet();
        }
    }

    @Override
    public void close() {
        closed = true;
        callers.forEach(Threads::join);
        server.close();
    }
}
