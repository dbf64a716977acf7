package dev.floe.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Times {@code floe why} on a deadlocked ring of up to 4,096 ranks. So many JVMs do not fit one host, so the state files
 * are copies of a real rank's, renumbered, and a thread keeps their waits looking alive. Its argument is the launcher.
 */
public final class WhyBenchmark {
    private static final int RUNS = 5;

    private WhyBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Path root = Files.createTempDirectory(Path.of("/dev/shm"), "floe-why-");
        try (Scene scene = Scene.start(root.resolve("real"), "ring", 2)) {
            scene.await("why", "deadlock");
            Path original = Path.of(scene.json("ps").get(0).get("stateFile").asText());
            for (int ranks : List.of(2, 1024, 4096)) {
                Path folder = Files.createDirectory(root.resolve("ring" + ranks));
                List<StateCopy> copies = new ArrayList<>();
                for (int rank = 0; rank < ranks; rank++) copies.add(inRing(original, folder, rank, ranks));
                Thread pulse = Thread.ofPlatform().daemon().start(() -> pulse(copies));
                System.out.println(ranks + " ranks: " + medianMillis(arguments[0], folder) + " ms");
                pulse.interrupt();
            }
        } finally {
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.deleteIfExists(file);
            }
        }
    }

    /** Times {@code why} on the deadlocked job in a folder. */
    public static long medianMillis(String launcher, Path folder) {
        long[] millis = new long[RUNS];
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            Child.Result why = Child.run(Map.of("FLOE_DIR", folder.toString()), List.of(launcher, "why"));
            millis[run] = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            assertThat(why.out()).contains("): deadlock");
        }
        Arrays.sort(millis);
        return millis[RUNS / 2];
    }

    private static void pulse(List<StateCopy> copies) {
        try {
            while (true) {
                for (StateCopy copy : copies) copy.set("waits.checkedAt", System.currentTimeMillis());
                Thread.sleep(50);
            }
        } catch (InterruptedException _) {
            // This size has been timed.
        }
    }

    private static StateCopy inRing(Path original, Path folder, int rank, int size) throws IOException {
        StateCopy copy = StateCopy.of(original, folder, rank, size);
        for (String column : List.of("queues.peer", "endpoints.peer")) copy.set(column, (rank + 1) % size);
        for (String column : List.of("endpoints.framesSent", "endpoints.framesReceived")) copy.set(column, 0);
        return copy;
    }
}
