package dev.floe.cli.recording;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.JobState;
import dev.floe.probes.process.Target;
import dev.floe.recordings.snapshot.SnapshotExtras;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe snapshot}. */
@Command(
        name = "snapshot",
        description = "Save a running, frozen or dead job in one file, which the other commands open like a live job.",
        footer =
                "%nA snapshot holds no payloads and no secrets. Exits with 1 when a host or a state file could not be read.")
public final class SnapshotCommand extends FloeCommand {
    @Parameters(
            paramLabel = "TARGET",
            description =
                    "JOB, JOB:RANK or a pid: the whole job is saved. With one job it may be left out. Several snapshots of one job are merged.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "By default, the job's name and the time, ending in .snapshot.")
    @Nullable
    Path output;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() {
        List<Capture> parts = names.isEmpty()
                ? List.of(take(null))
                : names.stream().map(this::take).toList();
        // Of two readings of one process, the later stays.
        Capture all = Capture.merge(parts.stream()
                .sorted(Comparator.comparingLong(
                        part -> part.readings().getFirst().readAt()))
                .toList());
        List<JobState> jobs = all.jobs();
        if (jobs.size() > 1) {
            throw new FloeException("a snapshot holds one job, and these are "
                    + jobs.stream()
                            .map(job -> job.name() + " (id " + job.id() + ")")
                            .collect(Collectors.joining(" and "))
                    + ".");
        }
        JobState job = jobs.getFirst();
        Path file = output != null ? output : defaultFile(job);
        SnapshotFile.write(file, all);
        all.gaps().forEach(gap -> say(gap.describe()));
        String missing = job.missingRanks().isEmpty()
                ? ""
                : ", without " + Text.ranges(job.missingRanks()) + " (ended well, not started, or on another host)";
        err().println(Text.printable(
                "saved " + Text.count(job.processes().size(), "rank") + " of " + job.name() + " in " + file + missing));
        return all.gaps().isEmpty() ? FINE : PROBLEM_FOUND;
    }

    private Capture take(@Nullable String name) {
        try (Target target = targets.open(name)) {
            JobState before = target.job();
            JobState job = target.readWithStacks();
            // A job that ended just now is still worth what was read of it.
            Capture capture = (job.processes().isEmpty() ? before : job).capture();
            return target.isLocal() ? SnapshotExtras.addTo(capture) : capture;
        }
    }

    private static Path defaultFile(JobState job) {
        String time = Instant.now().toString().replaceAll("[-:]|\\.\\d+", "");
        return Path.of(job.name().replaceAll("[^\\w]+", "_") + "-" + time + ".snapshot");
    }
}
