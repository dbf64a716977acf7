package dev.floe.cli.inspect;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.probes.process.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe clean}. */
@Command(name = "clean", description = "Remove the files that provably dead processes left.")
public final class CleanCommand extends QueryCommand {
    private record Removal(String job, int rank, long pid, List<String> files) {}

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = "Only this job, rank or pid. By default, all.")
    @Nullable
    String name;

    @Option(
            names = {"-n", "--dry-run"},
            description = "Only say what would be removed.")
    boolean dryRun;

    @Mixin
    LocalTargetOptions targets = new LocalTargetOptions();

    @Override
    public Integer call() throws IOException {
        LocalSource source = targets.source();
        Capture capture = source.read(Detail.ACTIVITY, "");
        List<Removal> removals = new ArrayList<>();
        List<String> kept = new ArrayList<>();
        for (ProcessState process : chosen(source, capture)) {
            if (process.phase() == Phase.UNKNOWN) {
                kept.add("kept " + process.path()
                        + ": its process is of another boot, host or container, and may be alive");
            } else if (process.phase() == Phase.DEAD) {
                List<String> files = FloeDirectory.filesOf(process.path()).stream()
                        .map(Path::toString)
                        .toList();
                if (!dryRun) FloeDirectory.remove(process.path());
                removals.add(new Removal(process.job(), process.rank(), process.pid(), files));
            }
        }
        if (name == null)
            capture.gaps().forEach(gap -> kept.add("kept a file whose owner is unknown: " + gap.problem()));
        if (json) Json.print(out(), removals);
        else print(removals);
        out().flush();
        Notes.print(kept, err());
        return FINE;
    }

    // A job's name stands for all of its runs here, since the dead ones are what there is to remove.
    private List<ProcessState> chosen(LocalSource source, Capture capture) {
        List<ProcessState> named = capture.processes().stream()
                .filter(process -> name == null || process.job().equals(name))
                .toList();
        if (name == null || !named.isEmpty()) return named;
        try (Target target = Target.resolve(source, name)) {
            return target.processes();
        }
    }

    private void print(List<Removal> removals) {
        if (removals.isEmpty()) out().println("Nothing to remove.");
        for (Removal removal : removals) {
            out().println(Text.printable((dryRun ? "Would remove " : "Removed ") + removal.job + ":" + removal.rank
                    + " (pid " + removal.pid + "): " + String.join(" ", removal.files)));
        }
    }
}
