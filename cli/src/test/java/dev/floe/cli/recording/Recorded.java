package dev.floe.cli.recording;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Worker;
import dev.floe.engine.os.Threads;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import dev.floe.testing.Await;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ranks that the tests record. */
final class Recorded {
    static final String PAYLOAD = "the-payload-must-stay-out";
    static final long AFTER_GC = 21;
    static final long RECEIVED_LATE = 22;
    static final long FLOOD = 23;

    private Recorded() {}

    static String[] command(String scene, String... options) {
        List<String> words = new ArrayList<>(List.of("run", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        words.addAll(List.of(options));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), Recorded.class.getName(), scene));
        return words.toArray(String[]::new);
    }

    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Floe.join()) {
            MemorySegment small = job.allocate(32);
            small.setString(0, PAYLOAD);
            switch (arguments[0]) {
                case "tour" -> tour(job, small);
                case "loop" -> loop(job, small);
                case "service" -> service(small);
                default -> fail(job, small);
            }
        }
    }

    private static void tour(Job job, MemorySegment small) throws InterruptedException {
        Thread.currentThread().setName("<img src=x onerror=document.title=1>");
        everyService(job, small);
        gcPause(job, small);
        MemorySegment large = job.allocate(1 << 20);
        job.barrier();
        if (job.rank() == 0) job.send(1, RECEIVED_LATE, large);
        if (job.rank() == 1) receiveLate(job, RECEIVED_LATE, large, 1);
        job.barrier();
        for (int i = 0; i < 40 && job.rank() == 0; i++) job.send(1, FLOOD, large.asSlice(0, 4096));
        if (job.rank() == 1) receiveLate(job, FLOOD, large, 40);
        job.barrier();
        if (job.rank() == 2) Thread.sleep(600);
        job.allgather(small, job.allocate(small.byteSize() * job.size()));
        List<RowImage> routes = Table.rowsOf(RouteSchema.TABLE);
        System.out.println("counted " + job.rank() + " "
                + Stream.of(
                                RouteSchema.MESSAGES_SENT,
                                RouteSchema.BYTES_SENT,
                                RouteSchema.MESSAGES_RECEIVED,
                                RouteSchema.BYTES_RECEIVED)
                        .map(column -> routes.stream()
                                .mapToLong(route -> route.number(column))
                                .sum())
                        .toList());
    }

    private static void everyService(Job job, MemorySegment small) {
        job.worker().onMessage(1, _ -> {});
        job.barrier();
        int next = (job.rank() + 1) % job.size();
        int previous = (job.rank() + job.size() - 1) % job.size();
        for (int i = 0; i < 50; i++) {
            job.endpoint(next).sendMessage(1, MemorySegment.NULL, small);
            job.send(next, 1, small);
            job.receive(previous, 1, small);
        }
    }

    private static void gcPause(Job job, MemorySegment small) {
        List<int[]> live = new ArrayList<>();
        for (int i = 0; i < 1_000_000 && job.rank() == 0; i++) live.add(new int[1]);
        job.barrier();
        if (job.rank() == 0) {
            job.receive(1, 1, small);
            for (int i = 0; i < 5; i++) System.gc();
            job.send(1, AFTER_GC, small.asSlice(0, live.getLast().length));
        } else if (job.rank() == 1) {
            job.send(0, 1, small);
            job.receive(0, AFTER_GC, small);
        }
    }

    private static void receiveLate(Job job, long tag, MemorySegment buffer, int count) {
        job.probe(0, tag);
        for (long end = System.nanoTime() + 200_000_000; System.nanoTime() < end; )
            job.worker().progress(Duration.ofMillis(10));
        for (int i = 0; i < count; i++) job.receive(0, tag, buffer);
    }

    private static void loop(Job job, MemorySegment small) throws InterruptedException {
        // It stays in the receiver's pool for good.
        job.send(1 - job.rank(), 7, small);
        job.barrier();
        if (job.rank() == 0) System.out.println("looping");
        while (true) {
            Thread.sleep(40L * job.rank());
            job.barrier();
        }
    }

    /** A server and two clients, whose messages have 8 and 16 bytes. */
    private static void service(MemorySegment small) throws InterruptedException {
        byte[] secret = new SecureRandom().generateSeed(32);
        Worker server = Floe.newWorker().threadSafe(true).open();
        Listener listener =
                server.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), secret, caller -> {
                    Endpoint client = caller.accept();
                    Thread.ofPlatform().name("handler").daemon().start(() -> {
                        MemorySegment request = MemorySegment.ofArray(new byte[32]);
                        while (true)
                            client.send(
                                    2,
                                    request.asSlice(
                                            0, client.receive(1, request).length()));
                    });
                });
        List<Endpoint> clients = Stream.generate(
                        () -> Floe.newWorker().open().connect(listener.address(), secret, Await.DEADLINE))
                .limit(2)
                .toList();
        for (int round = 0; ; round++) {
            for (int i = 0; i < clients.size(); i++) {
                clients.get(i).send(1, small.asSlice(0, 8L << i));
                clients.get(i).receive(2, small);
            }
            if (round == 0) System.out.println("serving");
            Thread.sleep(30);
        }
    }

    private static void fail(Job job, MemorySegment small) {
        job.barrier();
        if (job.rank() == 0) job.receive(1, 1, small);
        // On a thread of its own, so that the job is still open at the fault.
        Thread failing = new Thread(() -> {
            throw new IllegalStateException("no data");
        });
        if (job.rank() == 1) {
            failing.start();
            Threads.join(failing);
            job.send(0, 1, small);
        }
    }
}
