package dev.floe.cli.recording;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.text.Text;
import dev.floe.testing.Child;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Times {@code floe report} on ten million events with a 512 MiB heap. Give it a folder, into which it first records
 * them unless that has been done.
 */
final class ReportBenchmark {
    private static final int MESSAGES = 5_000_000;

    private ReportBenchmark() {}

    public static void main(String[] arguments) {
        String folder = arguments[0];
        String classPath = System.getProperty("java.class.path");
        if (!Files.exists(Path.of(folder))) {
            Child.Result job = Cli.call(
                    "run",
                    "-n",
                    "2",
                    "--record",
                    folder,
                    "--record-profile",
                    "trace",
                    "--mca",
                    "record_max_size",
                    "1g",
                    "-cp",
                    classPath,
                    Flood.class.getName());
            System.out.print(job.err());
        }
        long start = System.nanoTime();
        Child.Result report = Child.run(
                Map.of(),
                List.of(
                        Child.JAVA,
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        classPath,
                        Main.class.getName(),
                        "report",
                        "--top",
                        "0",
                        folder));
        System.out.println(report.out() + report.err() + "took " + Text.duration(System.nanoTime() - start));
    }

    static final class Flood {
        public static void main(String[] arguments) {
            try (Job job = Floe.join()) {
                MemorySegment word = job.allocate(Long.BYTES);
                for (int i = 0; i < MESSAGES; i++) {
                    if (job.rank() == 0) job.send(1, 1, word);
                    else job.receive(0, 1, word);
                }
            }
        }
    }
}
