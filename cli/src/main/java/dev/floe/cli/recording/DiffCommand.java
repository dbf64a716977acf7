package dev.floe.cli.recording;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.Table;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Text;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Target;
import dev.floe.recordings.snapshot.Change;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe diff}. */
@Command(
        name = "diff",
        description = "Show what changed from one snapshot to another: variables, pools, caches, traffic and counters.")
public final class DiffCommand extends FloeCommand {
    @Parameters(index = "0", paramLabel = "A", description = "A snapshot, or FILE:RANK.")
    String first = "";

    @Parameters(index = "1", paramLabel = "B", description = "A later snapshot, or a live job.")
    String second = "";

    @Option(names = "--json", description = "Print the changes as JSON.")
    boolean json;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() {
        try (Target a = targets.open(first);
                Target b = targets.open(second)) {
            // Naming a rank on one side narrows both.
            Predicate<ProcessState> named = process ->
                    Stream.of(a.rank(), b.rank()).allMatch(rank -> rank.isEmpty() || rank.getAsInt() == process.rank());
            if (a.rank().isPresent() && b.rank().isPresent() && !a.rank().equals(b.rank()))
                throw new FloeException("name the same rank on both sides.");
            List<Change> changes = Change.between(
                    a.processes().stream().filter(named).toList(),
                    b.processes().stream().filter(named).toList());
            if (json) Json.print(out(), changes);
            else print(a.job(), b.job(), changes);
            return FINE;
        }
    }

    private void print(JobState a, JobState b, List<Change> changes) {
        long millis = b.processes().getFirst().reading().readAt()
                - a.processes().getFirst().reading().readAt();
        String jobs = a.id().equals(b.id()) ? "Job " + a.name() : "From job " + a.name() + " to another, " + b.name();
        out().println(Text.printable(jobs + ", " + Text.duration(TimeUnit.MILLISECONDS.toNanos(Math.abs(millis)))
                + (millis < 0 ? " earlier: " : " later: ") + Text.count(changes.size(), "change")));
        Map<List<String>, List<Integer>> ranksByLine = changes.stream()
                .collect(Collectors.groupingBy(
                        DiffCommand::cells, LinkedHashMap::new, Collectors.mapping(Change::rank, Collectors.toList())));
        Table table = new Table(">RANK", "SECTION", "NAME", ">BEFORE", ">AFTER", ">CHANGE");
        ranksByLine.forEach((cells, ranks) -> table.row(
                Stream.concat(Stream.of(Text.ranges(ranks)), cells.stream()).toArray()));
        if (!table.isEmpty()) table.print(out());
    }

    private static List<String> cells(Change change) {
        String growth = change.before() instanceof Long before && change.after() instanceof Long after
                ? String.format(Locale.ROOT, "%+d", after - before)
                : "";
        return List.of(
                change.section(),
                change.name(),
                Objects.toString(change.before(), "-"),
                Objects.toString(change.after(), "-"),
                growth);
    }
}
