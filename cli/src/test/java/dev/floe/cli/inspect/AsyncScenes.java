package dev.floe.cli.inspect;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import dev.floe.engine.api.Worker;
import dev.floe.engine.bootstrap.JobFolder;
import dev.floe.testing.Await;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Programs with callbacks, handlers, futures and listeners. One that waits for a go ends when the file {@code go} appears. */
public final class AsyncScenes {
    private static final byte[] SECRET = "a secret of the scenes".getBytes(StandardCharsets.UTF_8);
    private static final Path FOLDER = Path.of(System.getenv().getOrDefault("FLOE_DIR", ""));
    private static final MemorySegment WORD = Arena.global().allocate(8);
    private static final Duration SECOND = Duration.ofSeconds(1);

    private AsyncScenes() {}

    public static void main(String[] arguments) throws Exception {
        String scene = arguments[0];
        if (scene.endsWith("-server")) {
            serve(scene);
        } else if (scene.endsWith("-client")) {
            call(scene);
        } else {
            try (Job job = scene.equals("futures") ? Floe.joinThreadSafe() : Floe.join()) {
                play(job, scene);
            }
        }
    }

    private static void play(Job job, String scene) throws Exception {
        int peer = 1 - job.rank();
        switch (scene) {
            case "callback", "handler", "listener", "slow-handler" -> releasedLater(job, scene);
            case "futures" ->
                job.ireceive(peer, 7, WORD).toFuture().thenApply(Status::length).get();
            case "probes" -> {
                while (job.tryProbe(peer, 7).isEmpty()) Thread.sleep(5);
            }
            case "tests" -> {
                Request request = job.ireceive(peer, 7, WORD);
                while (!request.test(SECOND)) Thread.onSpinWait();
            }
            case "full" -> {
                for (int i = 0; i < 9000; i++) job.send(peer, 1, WORD);
                job.barrier();
                job.receive(peer, 7, WORD);
            }
            default -> throw new IllegalArgumentException(scene);
        }
    }

    /** Ranks 0 and 1 wait for each other, until rank 2 makes rank 0 send. */
    private static void releasedLater(Job job, String scene) throws Exception {
        Runnable release = () -> job.isend(1, 7, WORD).whenDone((_, _) -> {});
        if (job.rank() == 0) {
            switch (scene) {
                case "callback" -> job.ireceive(2, 1, job.allocate(8)).whenDone((_, _) -> release.run());
                case "listener" ->
                    listen(job.worker(), caller -> {
                        caller.accept();
                        release.run();
                    });
                default ->
                    job.worker().onMessage(1, _ -> {
                        awaitGo();
                        release.run();
                    });
            }
        }
        job.barrier();
        if (job.rank() < 2) {
            job.receive(1 - job.rank(), 7, job.allocate(8));
            if (job.rank() == 1) job.send(0, 7, WORD);
            return;
        }
        if (scene.equals("slow-handler")) {
            Thread.sleep(500);
        } else {
            // With no other rank left, only the listener tells that somebody may come.
            if (scene.equals("listener")) job.close();
            awaitGo();
        }
        switch (scene) {
            case "callback" -> job.send(0, 1, WORD);
            case "listener" -> {
                try (Worker own = Floe.openWorker()) {
                    connect(own);
                }
            }
            default -> job.endpoint(0).sendMessage(1, MemorySegment.NULL, WORD);
        }
    }

    private static void serve(String scene) throws IOException {
        Worker worker = Floe.openWorker();
        List<Endpoint> clients = new ArrayList<>();
        worker.onMessage(3, _ -> lookUp());
        worker.onMessage(4, _ -> parse());
        worker.onMessage(5, _ -> {});
        listen(worker, caller -> clients.add(caller.accept()));
        while (clients.isEmpty()) worker.progress(SECOND);
        if (scene.equals("waiting-server")) clients.getFirst().receive(5, WORD);
        if (scene.equals("idle-server")) {
            clients.getFirst().receive(1, WORD);
            clients.getFirst().send(2, WORD);
            worker.receive(Job.ANY_TAG, WORD);
        }
        while (true) worker.progress(SECOND);
    }

    private static void parse() {
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            throw new IllegalStateException("a bad request", e);
        }
    }

    private static void lookUp() {
        awaitGo();
    }

    private static void call(String scene) throws Exception {
        Worker worker = scene.matches("(waiting|undriven)-client") ? Floe.openWorker() : Floe.openThreadSafeWorker();
        Endpoint server = connect(worker);
        switch (scene) {
            case "waiting-client" -> awaitReply(server);
            case "blocking-client" -> {
                server.sendMessage(3, MemorySegment.NULL, WORD);
                Thread.startVirtualThread(() -> awaitReply(server)).join();
            }
            case "asking-client" -> {
                server.send(1, WORD);
                server.ireceive(2, WORD).toFuture().get();
            }
            case "callback-client" -> {
                // With a pool that is warm, only the callback gives cause to note the call site.
                for (int i = 0; i < 100; i++)
                    server.ireceive(3, WORD).orTimeout(Duration.ZERO).whenDone((_, _) -> {});
                Thread.sleep(200);
                askWithCallback(server);
            }
            case "undriven-client" -> server.ireceive(2, WORD).toFuture().get();
            case "bad-client" -> server.sendMessage(4, MemorySegment.NULL, WORD);
            case "flooding-client" -> {
                for (int i = 0; i < 5500; i++) server.send(1, WORD);
            }
            case "leaking-client" -> {
                for (int tag = 0; tag < 5000; tag++) {
                    server.ireceive(tag, WORD);
                    Thread.sleep(10);
                }
            }
            case "logging-client" -> {
                server.ireceive(2, WORD).whenDone((_, _) -> {});
                for (int i = 0; i < 10; i++) server.sendMessage(5, MemorySegment.NULL, WORD);
            }
            case "idle-client" -> {
                server.send(1, WORD);
                server.receive(2, WORD);
                server.sendMessage(5, MemorySegment.NULL, WORD);
                server.ireceive(2, WORD).whenDone((_, _) -> {});
            }
            default -> throw new IllegalArgumentException(scene);
        }
        awaitGo();
    }

    private static void askWithCallback(Endpoint server) {
        server.ireceive(2, WORD).whenDone((_, _) -> {});
        server.send(1, WORD);
    }

    private static void awaitReply(Endpoint server) {
        server.receive(2, WORD);
    }

    private static void listen(Worker worker, Listener.Handler handler) throws IOException {
        Listener listener = worker.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), SECRET, handler);
        JobFolder.publish(
                FOLDER.resolve("port"),
                Integer.toString(listener.address().getPort()).getBytes(StandardCharsets.UTF_8));
    }

    private static Endpoint connect(Worker worker) throws IOException {
        Await.until("the server listens", () -> Files.exists(FOLDER.resolve("port")));
        int port = Integer.parseInt(Files.readString(FOLDER.resolve("port")));
        return worker.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), SECRET, Await.DEADLINE);
    }

    private static void awaitGo() {
        Await.until("the go", () -> Files.exists(FOLDER.resolve("go")));
    }
}
