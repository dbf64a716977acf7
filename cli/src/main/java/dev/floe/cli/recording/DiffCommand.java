package dev.floe.cli.recording;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Target;
import dev.floe.recordings.report.Inputs;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.snapshot.Change;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code floe diff}. */
@Command(
        name = "diff",
        description = "Show what changed from one snapshot to another: variables, pools, caches, traffic and counters.",
        footer = "%nOf two folders from 'floe watch --record', it compares the time at each call site.")
public final class DiffCommand extends QueryCommand {
    @Parameters(index = "0", paramLabel = "A", description = "A snapshot, FILE:RANK, or an MPI job's recording.")
    String first = "";

    @Parameters(index = "1", paramLabel = "B", description = "A later snapshot, a live job, or another recording.")
    String second = "";

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() {
        List<Path> before = callLogs(first);
        List<Path> after = callLogs(second);
        return before.isEmpty() && after.isEmpty() ? compareStates() : compareProfiles(before, after);
    }

    private static List<Path> callLogs(String name) {
        File file = new File(name);
        return !name.isEmpty() && file.exists() && file.canRead() ? Inputs.callLogs(List.of(file.toPath())) : List.of();
    }

    private int compareProfiles(List<Path> before, List<Path> after) {
        if (before.isEmpty() || after.isEmpty()) {
            throw new FloeException((before.isEmpty() ? second : first) + " is the recording of an MPI job, and "
                    + (before.isEmpty() ? first : second)
                    + " is not. Give two folders from 'floe watch --record', or two snapshots.");
        }
        List<Report> reports = Stream.of(before, after)
                .map(logs -> RecordingOptions.profile(RecordingOptions.readCalls(logs, err()), 0, err()))
                .toList();
        ProfileDiff diff = ProfileDiff.of(reports.getFirst(), reports.getLast());
        if (json) Json.print(out(), diff);
        else diff.print(out());
        List<String> unreadable =
                reports.stream().flatMap(report -> report.unreadable().stream()).toList();
        unreadable.forEach(this::say);
        return unreadable.isEmpty() ? FINE : PROBLEM_FOUND;
    }

    private int compareStates() {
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
            else new StateDiff(a.job(), b.job(), changes).print(out());
            return FINE;
        }
    }
}
