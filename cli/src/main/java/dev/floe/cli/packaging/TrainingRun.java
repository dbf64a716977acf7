package dev.floe.cli.packaging;

import dev.floe.cli.Commands;
import dev.floe.cli.Main;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Does what users do most, in the current folder. The {@code floe} script notes which classes that loads, here and in
 * a rank, and archives them for a quicker start. It puts {@code bin} on the {@code PATH}, and goes on to watch a job there.
 */
public final class TrainingRun {
    private static final String SNAPSHOT = "halo.snapshot";
    private static final String PROGRAM = """
            void main() throws Exception {
                try (var job = dev.floe.engine.Floe.join()) {
                    var data = job.allocate(8);
                    var received = job.ireceive(1 - job.rank(), 0, job.allocate(8));
                    job.send(1 - job.rank(), 0, data);
                    received.await();
                    if (job.rank() == 0) {
                        Files.createFile(Path.of("late"));
                        while (Files.exists(Path.of("late"))) Thread.sleep(10);
                    }
                    job.barrier();
                }
            }
            """;

    private TrainingRun() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Files.writeString(Path.of("App.java"), PROGRAM);
        // The machine may have no MPI, so a saved hang of the demo stands for a watched job.
        try (InputStream saved = TrainingRun.class.getResourceAsStream(SNAPSHOT)) {
            Files.copy(Objects.requireNonNull(saved), Path.of(SNAPSHOT));
        }
        StandInMpi.install(Path.of("."));
        perform("watch", "--print-env", "mpiexec", "app");
        Thread job = Thread.ofPlatform()
                .start(() -> perform("run", "-n", "2", "-XX:DumpLoadedClassList=rank-%p.list", "App.java"));
        // Rank 0 keeps the other waiting until this file goes.
        Path late = Path.of("late");
        try {
            while (job.isAlive() && !Files.exists(late)) Thread.sleep(10);
            if (job.isAlive()) {
                perform("why", "App");
                WhyTraining.run("App", SNAPSHOT);
            }
        } finally {
            Files.deleteIfExists(late);
        }
        job.join();
        perform("why", SNAPSHOT);
        perform("info", "-d");
        perform("ps", "--json");
        // It ends the process.
        Main.main(new String[] {"ps"});
    }

    private static void perform(String... command) {
        Commands.toRun(command).execute(command);
    }
}
