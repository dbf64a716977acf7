package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.inspect.StateCopy;
import dev.floe.cli.inspect.WhyBenchmark;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What {@code floe watch} costs a job, as alternating pairs of a plain and a watched run. Run it in the {@code cli}
 * folder, with the launcher and any of {@code exchange}, {@code hpcc}, {@code logs},
 * {@code start}, {@code memory} and {@code why}.
 */
public final class WatchBenchmark {
    private static final int PAIRS = Integer.getInteger("pairs", 11);
    /** In place of options: a second plain job, whose ratio shows the noise. */
    private static final String PLAIN = "plain";

    private final String floe;
    private final Path folder;

    private WatchBenchmark(String floe, Path folder) {
        this.floe = floe;
        this.folder = folder;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(Path.of("/dev/shm"), "floe-watch-");
        try {
            WatchBenchmark benchmark =
                    new WatchBenchmark(Path.of(arguments[0]).toAbsolutePath().toString(), folder);
            for (String part : List.of(arguments).subList(1, arguments.length)) benchmark.measure(part);
        } finally {
            FloeDirectory.removeTree(folder);
        }
    }

    private void measure(String part) throws IOException, InterruptedException {
        switch (part) {
            case "exchange" -> Stream.of(Mpi.values()).forEach(this::exchange);
            case "start" -> Stream.of(Mpi.OPEN_MPI_5, Mpi.MPICH_5).forEach(this::start);
            case "hpcc" -> hpcc(List.of("", PLAIN));
            case "logs" -> hpcc(List.of("--record " + folder.resolve("logs"), "--strict"));
            case "memory" -> {
                for (int count : List.of(10_000, 10_000_000)) {
                    List<String> plain = exchange(Mpi.OPEN_MPI_5, 1, count);
                    System.out.printf(
                            "peak KiB after %d exchanges: plain %.0f, watched %.0f%n",
                            count, printed(plain)[3], printed(watched("", plain))[3]);
                }
            }
            case "why" -> why();
            default -> throw new IllegalArgumentException(part);
        }
    }

    /** Whole jobs differ by more than the monitor costs, so the pairs are turns inside each of several jobs. */
    private void exchange(Mpi mpi) {
        List<String> command = watched("", exchange(mpi, 101, 3000));
        double[][] jobs = Stream.generate(() -> printed(command)).limit(PAIRS).toArray(double[][]::new);
        print("64 B exchange on " + mpi + ", ns", column(jobs, 0), column(jobs, 1), column(jobs, 2));
    }

    private static double[] column(double[][] rows, int index) {
        return Stream.of(rows).mapToDouble(row -> row[index]).toArray();
    }

    private static List<String> exchange(Mpi mpi, int pairs, int count) {
        return onCores(
                mpi,
                mpi.compile("exchange.c", "-O2", "-ldl", "-DTAGS=" + Integer.getInteger("tags", 1)),
                Integer.toString(pairs),
                Integer.toString(count));
    }

    private static List<String> onCores(Mpi mpi, String... program) {
        return Stream.concat(Stream.of(mpi.tool("mpiexec"), "--bind-to", "core", "-n", "2"), Stream.of(program))
                .toList();
    }

    private List<String> watched(String options, List<String> command) {
        return Stream.of(List.of(floe), List.of(("watch " + options).split(" ")), command)
                .flatMap(List::stream)
                .toList();
    }

    private void start(Mpi mpi) {
        List<String> command = exchange(mpi, 1, 1);
        run(watched("", command));
        double[][] pairs = new double[PAIRS][2];
        for (int pair = 0; pair < PAIRS; pair++) {
            for (int way : List.of(pair % 2, 1 - pair % 2))
                pairs[pair][way] = millis(way == 0 ? command : watched("", command));
        }
        print("start and end on " + mpi + ", ms", column(pairs, 0), column(pairs, 1));
    }

    /** Each round has a plain job and one for each set of options, which take turns. */
    private void hpcc(List<String> options) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("hpccinf.txt"), HpccInput.forTwoRanks(Integer.getInteger("order", 4000)));
        List<String> command = onCores(Mpi.OPEN_MPI_4, Needs.program("hpcc").toString());
        run(watched("", List.of(command.getFirst(), "-n", "1", "true")));
        List<ProcessBuilder> jobs = Stream.concat(Stream.of(PLAIN), options.stream())
                .map(way -> builder(way.equals(PLAIN) ? command : watched(way, command)))
                .toList();
        double[][] rounds = new double[PAIRS][];
        for (int round = 0; round < PAIRS; round++)
            rounds[round] = Turns.millis(jobs, round % jobs.size(), WatchBenchmark::check);
        for (int way = 0; way < options.size(); way++)
            print("hpcc, ms " + options.get(way), column(rounds, 0), column(rounds, way + 1));
    }

    private static void print(String what, double[] plain, double[] watched) {
        print(
                what,
                plain,
                watched,
                IntStream.range(0, PAIRS)
                        .mapToDouble(pair -> watched[pair] / plain[pair])
                        .toArray());
    }

    private static void print(String what, double[] plain, double[] watched, double[] ratios) {
        Arrays.sort(ratios);
        System.out.printf(
                "%s: plain %.0f, watched %.0f; ratio %.3f, middle half %.3f to %.3f%n",
                what, median(plain), median(watched), median(ratios), ratios[PAIRS / 4], ratios[PAIRS - 1 - PAIRS / 4]);
    }

    private static double median(double[] figures) {
        return Arrays.stream(figures).sorted().toArray()[figures.length / 2];
    }

    private double[] printed(List<String> command) {
        return Stream.of(run(command).out().strip().split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private double millis(List<String> command) {
        long start = System.nanoTime();
        run(command);
        return (System.nanoTime() - start) / 1e6;
    }

    private ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(Mpi.environment(folder));
        builder.environment().remove("XDG_CACHE_HOME");
        return builder;
    }

    private Child.Result run(List<String> command) {
        try (Child child = Child.start(builder(command))) {
            Child.Result result = child.finish();
            check(result);
            return result;
        }
    }

    private static void check(Child.Result result) {
        assertThat(result.status()).as("%s", result).isEqualTo(result.err().contains("\nerror: ") ? 1 : 0);
        assertThat(result.err()).doesNotContain("unwatched");
    }

    /** The files are copies of one from a program that has used every family of calls, joined into a ring. */
    private void why() throws IOException {
        Path original = folder.resolve("original");
        try (Watched job =
                Watched.start(folder, Mpi.OPEN_MPI_5.launch(3, Mpi.OPEN_MPI_5.compile("correct.c"), "hang"))) {
            job.child.awaitOutput("sum ");
            job.awaitWhy("deadlock");
            Child.run(
                    Map.of(),
                    List.of(
                            "cp",
                            "--sparse=always",
                            job.json("ps").get(1).get("stateFile").asText(),
                            original.toString()));
        }
        // The ranks' pid must be alive, and must leave the cores to the tool.
        ProcessIdentity self = ProcessIdentity.self();
        for (int size : List.of(4, 1024, 4096)) {
            Path ring = Files.createDirectory(folder.resolve("ring" + size));
            for (int rank = 0; rank < size; rank++) {
                long left = (rank + size - 1L) % size;
                long right = (rank + 1L) % size;
                StateCopy copy = StateCopy.of(original, ring, rank, size);
                copy.set("process.pid", self.pid());
                copy.set("process.startTicks", self.startTicks());
                copy.set("groups.size", size);
                for (String table : List.of("queues", "envelopes", "endpoints", "routes"))
                    copy.change(table + ".peer", peer -> peer == 0 ? left : right);
            }
            System.out.println("why on " + size + " ranks: " + WhyBenchmark.medianMillis(floe, ring) + " ms");
        }
    }
}
