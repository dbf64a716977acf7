package dev.floe.cli.check;

import dev.floe.cli.inspect.LocalTargetOptions;
import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.cli.kit.Style;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Library;
import dev.floe.probes.process.Target;
import dev.floe.probes.settings.Checker;
import dev.floe.probes.settings.Finding;
import dev.floe.probes.settings.Finding.Severity;
import dev.floe.probes.settings.Inputs;
import dev.floe.probes.settings.JobCheck;
import dev.floe.probes.settings.Place;
import dev.floe.probes.symbols.Elf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe check}. */
@Command(
        name = "check",
        description = {
            "Find wrong settings of Floe, UCX, Open MPI, PRRTE, PMIx, MPICH and libfabric.",
            "Checks the environment, the parameter files and each FILE. Exits with 1 when it found an error."
        })
public final class CheckCommand extends QueryCommand {
    @Parameters(
            paramLabel = "FILE",
            description = "A job script or a parameter file; - is standard input. Nothing in it is run. "
                    + "Or one running job, as JOB, JOB:RANK or a pid, whose own environment and libraries are checked.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--prefix", paramLabel = "DIR", description = "Where a library is installed. May be repeated.")
    List<Path> prefixes = new ArrayList<>();

    @Option(
            names = "--as",
            paramLabel = "KIND",
            description =
                    "Read each FILE as a script, or as a parameter file of floe, ompi, prrte, pmix, ucx or spark.")
    Inputs.@Nullable Kind kind;

    @Option(names = "--strict", description = "Exit with 1 on warnings too.")
    boolean strict;

    @Mixin
    LocalTargetOptions targets = new LocalTargetOptions();

    private record Row(
            String severity,
            String kind,
            String source,
            int line,
            String name,
            @Nullable String value,
            String message,
            @Nullable String suggestion) {
        static Row of(Finding finding) {
            Place place = finding.place();
            return new Row(
                    finding.severity().label(),
                    finding.kind().label(),
                    place.source(),
                    place.line(),
                    finding.name(),
                    finding.value(),
                    finding.message(),
                    finding.suggestion());
        }
    }

    @Override
    public Integer call() {
        for (Path prefix : prefixes) {
            if (!Files.exists(prefix)) throw new FloeException("--prefix " + prefix + " does not exist");
        }
        Optional<Target> job = runningJob();
        if (job.isPresent()) {
            try (Target target = job.get()) {
                JobCheck check = new JobCheck(target, prefixes);
                List<Finding> findings = check.findings();
                return report(findings, Text.count(check.settings, "setting") + " of " + Text.ranks(check.ranks()));
            }
        }
        Checker checker = new Checker(prefixes);
        Inputs inputs = new Inputs(System.getenv());
        inputs.readFloeFiles();
        inputs.readOpenMpiFiles(checker.find(Library.OMPI));
        inputs.readUcxFiles(checker.find(Library.UCX), Path.of(""));
        inputs.readEnvironment();
        files.forEach(file -> inputs.readNamed(file, kind));
        List<Finding> findings = checker.check(inputs.gathered());
        return report(findings, Text.count(inputs.gathered().all.size(), "setting"));
    }

    // A job is often named after its program, so a file that is there counts only if it is no program.
    private Optional<Target> runningJob() {
        if (files.size() != 1 || kind != null) return Optional.empty();
        Path file = files.getFirst();
        String name = file.toString();
        if (name.equals("-") || name.contains("/") || (Files.isRegularFile(file) && !isProgram(file)))
            return Optional.empty();
        try {
            return Optional.of(targets.openByName(name));
        } catch (FloeException noJob) {
            if (Files.exists(file) || name.contains(".")) return Optional.empty();
            throw new FloeException(
                    "cannot read " + name + ": there is no such file. As a job: " + noJob.getMessage(), noJob);
        }
    }

    private static boolean isProgram(Path file) {
        try {
            return Elf.of(file) != Elf.NONE;
        } catch (IOException _) {
            return false;
        }
    }

    private int report(List<Finding> findings, String read) {
        if (json) {
            Json.print(out(), findings.stream().map(Row::of).toList());
        } else {
            findings.forEach(this::print);
            out().println("Read " + read + ": " + tally(findings) + ".");
        }
        boolean failed = count(findings, Severity.ERROR) > 0 || (strict && count(findings, Severity.WARNING) > 0);
        return failed ? PROBLEM_FOUND : FINE;
    }

    private void print(Finding finding) {
        Style style = switch (finding.severity()) {
            case ERROR -> Style.BAD;
            case WARNING -> Style.WARNING;
            case NOTE -> Style.DIM;
        };
        String setting = finding.value() == null ? finding.name() : finding.name() + "=" + finding.value();
        String head = Text.printable(finding.place() + ": ")
                + style.of(finding.severity().label()) + ":";
        out().println(setting.isEmpty() ? head : head + " " + Style.BOLD.of(Text.printable(setting)));
        out().println("    " + Text.printable(finding.message()));
    }

    private static String tally(List<Finding> findings) {
        List<String> counts = new ArrayList<>();
        for (Severity severity : Severity.values()) counts.add(Text.count(count(findings, severity), severity.label()));
        return String.join(", ", counts);
    }

    private static long count(List<Finding> findings, Severity severity) {
        return findings.stream()
                .filter(finding -> finding.severity() == severity)
                .count();
    }
}
