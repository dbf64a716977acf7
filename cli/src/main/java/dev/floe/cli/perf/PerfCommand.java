package dev.floe.cli.perf;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.cli.launch.JobPlan;
import dev.floe.cli.launch.LocalJob;
import dev.floe.cli.launch.Program;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code floe perf}. */
@Command(name = "perf", description = "Measure latency, bandwidth and message rate, like ucx_perftest.")
public final class PerfCommand extends QueryCommand {
    private static final String ROW = "%-14s %-9s %9s %11s %10s %10s %10s %10s %11s %12s %7s";

    @Option(
            names = {"-t", "--test"},
            split = ",",
            paramLabel = "TEST",
            description = "The tests to run. By default, tag_lat.")
    List<String> tests = List.of("tag_lat");

    @Option(names = "--list", description = "List the tests.")
    boolean list;

    @Option(
            names = "--growth",
            description = "Instead of a test, show what eight times the queue, regions, requests or clients cost.")
    boolean growth;

    @Option(
            names = {"-s", "--size"},
            split = ",",
            paramLabel = "SIZE",
            description = "Message sizes, such as 8,64k, or a sweep in powers of two, such as 8..1m. By default, 8.")
    List<String> sizes = List.of("8");

    @Option(
            names = {"-n", "--iterations"},
            paramLabel = "N",
            description = "Measure this many iterations.")
    @Nullable
    Long iterations;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Without -n, measure for about this long. By default, 1s.")
    Duration duration = Duration.ofSeconds(1);

    @Option(
            names = {"-w", "--warm-up"},
            paramLabel = "N",
            description = "Warm up with this many iterations. By default, until the JIT has settled.")
    @Nullable
    Long warmUp;

    @Option(
            names = {"-O", "--window"},
            paramLabel = "N",
            description = "Requests in flight in a bandwidth test. By default, 32.")
    int window = 32;

    @Option(
            names = {"-R", "--percentile"},
            paramLabel = "RANK",
            description = "The percentile of the first time column. By default, 50.")
    double percentile = 50;

    @Option(
            names = {"--check", "--verify"},
            description = "Check every byte. The times then include the checking.")
    boolean check;

    @Option(names = "--cold", description = "Go through 256 MiB of buffers, so that none is in a CPU cache.")
    boolean cold;

    @Option(names = "--heap", description = "Use arrays as buffers.")
    boolean heap;

    @Option(
            names = "--mixed",
            description = "First use all transports, many sizes and both kinds of buffer, as a real program would.")
    boolean mixed;

    @Option(
            names = "--depth",
            paramLabel = "N",
            description = "The queue's length in tag_posted and tag_unexpected. By default, 100.")
    int depth = 100;

    @Option(
            names = "--ranks",
            paramLabel = "N",
            description = "The job's size. Outside collectives, further ranks connect to the pair and idle.")
    int ranks = 2;

    @Option(
            names = {"-x", "--transport"},
            paramLabel = "LIST",
            description = "Short for --mca transport LIST.")
    @Nullable
    String transport;

    @Option(
            names = "--mca",
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "Set a variable.")
    List<String> settings = new ArrayList<>();

    @Option(
            names = "--bind",
            paramLabel = "core|none",
            description = "Whether each rank gets a core of its own. By default, core.")
    Binding binding = Binding.CORE;

    @Option(
            names = {"-J", "--jvm-option"},
            paramLabel = "OPTION",
            description = "An option for the ranks' JVMs.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"-v", "--csv"},
            description = "Print CSV.")
    boolean csv;

    enum Binding {
        CORE,
        NONE
    }

    @Override
    public Integer call() throws IOException {
        if (list) {
            Table table = new Table("TEST", "MEASURES");
            for (PerfTest test : PerfTest.values()) table.row(test.label(), test.description());
            table.print(out());
            return FINE;
        }
        if (growth) return showGrowth();
        JobPlan plan = new JobPlan(Program.ofOwnClass(PerfRank.class, workload().arguments()), ranks)
                .name("perf")
                .bindToCores(binding == Binding.CORE)
                .jvmOptions(jvmOptions);
        for (int i = 0; i < settings.size(); i += 2) plan.set(settings.get(i), settings.get(i + 1));
        if (transport != null) plan.set("transport", transport);
        List<Measurement> results = new CopyOnWriteArrayList<>();
        ResultLines lines = new ResultLines(
                result -> {
                    if (!json) print(result, results.isEmpty());
                    results.add(result);
                },
                err());
        try (LocalJob job = LocalJob.start(plan, new PrintWriter(lines), err())) {
            int status = job.await();
            if (json) Json.print(out(), results);
            if (check && status == FINE) err().println("Every byte was checked, and was right.");
            return status;
        }
    }

    private int showGrowth() {
        require(!csv, "--growth prints a table or JSON, and no CSV");
        List<Growth.Result> results = Growth.run();
        Table table = new Table("CASE", "N", "AT N", "AT " + Growth.FACTOR + " N", "RATIO", "EXPECTED");
        for (Growth.Result result : results) {
            LongFunction<String> text = result.unit().equals("ns") ? Text::duration : Text::bytes;
            table.row(
                    result.name(),
                    Integer.toString(result.count()),
                    text.apply(result.small()),
                    text.apply(result.large()),
                    decimals(result.ratio(), 1),
                    Integer.toString(result.expected()));
        }
        if (json) Json.print(out(), results);
        else table.print(out());
        return FINE;
    }

    private Workload workload() {
        require(!tests.isEmpty(), "-t needs at least one test");
        require(!sizes.isEmpty(), "-s needs at least one size");
        require(iterations == null || iterations > 0, "-n must be at least 1");
        require(warmUp == null || warmUp >= 0, "-w cannot be negative");
        require(window > 0 && window <= 1 << 16, "-O must be 1 to 65536");
        require(depth > 0, "--depth must be at least 1");
        require(ranks > 1, "--ranks must be at least 2");
        require(percentile >= 0 && percentile <= 100, "-R must be 0 to 100");
        require(
                !mixed || (transport == null && !settings.contains("transport")),
                "--mixed chooses the transports itself");
        require(!(csv && json), "--csv and --json exclude each other");
        Workload workload = new Workload(
                tests.stream().map(PerfTest::named).toList(),
                Sizes.parse(sizes),
                iterations == null ? -1 : iterations,
                duration.toNanos(),
                warmUp == null ? -1 : warmUp,
                window,
                depth,
                percentile,
                check,
                cold,
                heap,
                mixed);
        workload.tests().forEach(test -> workload.sizes().forEach(test::checkSize));
        return workload;
    }

    private static void require(boolean holds, String rule) {
        if (!holds) throw new FloeException(rule + ".");
    }

    private void print(Measurement result, boolean first) {
        if (first) out().println(csv ? Measurement.CSV_HEADER : Style.BOLD.of(heading()));
        out().println(csv ? result.toCsv() : row(result));
        out().flush();
    }

    private String heading() {
        String chosen = "P" + Double.toString(percentile).replaceFirst("\\.0$", "");
        return String.format(
                ROW,
                "TEST",
                "TRANSPORT",
                "SIZE",
                "ITERATIONS",
                chosen + " us",
                "P99 us",
                "P99.9 us",
                "MEAN us",
                "MiB/s",
                "MESSAGES/s",
                "HEAP B");
    }

    private static String row(Measurement result) {
        return String.format(
                ROW,
                result.test(),
                result.transport(),
                Text.bytes(result.bytes()),
                result.iterations(),
                decimals(result.percentileNanos() / 1000, 3),
                decimals(result.p99Nanos() / 1000, 3),
                decimals(result.p999Nanos() / 1000, 3),
                decimals(result.averageNanos() / 1000, 3),
                decimals(result.mebibytesPerSecond(), 1),
                decimals(result.messagesPerSecond(), 0),
                decimals(result.heapBytesPerMessage(), 2));
    }

    private static String decimals(double value, int places) {
        return String.format(Locale.ROOT, "%." + places + "f", value);
    }
}
