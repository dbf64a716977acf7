package dev.floe.cli.triage;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.probes.crash.Binaries;
import dev.floe.probes.crash.Findings;
import dev.floe.probes.crash.JobOutput;
import dev.floe.probes.crash.Triage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe triage}. */
@Command(
        name = "triage",
        description = "Read the output of a failed job, and say why it failed, where, and what to do.",
        footer = "%nExits with 1 when the job failed, and with 2 when it could not read an input.")
public final class TriageCommand extends QueryCommand {
    private static final Path STANDARD_INPUT = Path.of("-");

    @Parameters(
            paramLabel = "FILE",
            description =
                    "A log, plain or gzipped, a core dump, or a folder of a job's output. With none, or -, reads standard input.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--exe", paramLabel = "FILE", description = "The program that crashed, if it has moved.")
    @Nullable
    Path exe;

    @Option(names = "--sysroot", paramLabel = "DIR", description = "Look for the log's paths under this folder.")
    @Nullable
    Path sysroot;

    @Option(
            names = "--lib-dir",
            paramLabel = "DIR",
            description = "Look for libraries and programs here, by file name. May be repeated.")
    List<Path> folders = new ArrayList<>();

    @Option(names = "--no-resolve", description = "Do not look offsets up in binaries.")
    boolean noResolve;

    @Option(names = "--full", description = "Show every report, and every frame of long stacks.")
    boolean full;

    /** The id that a {@code floe watch} gave its jobs. The monitor passes it when a launcher fails. */
    @Option(names = "--watched", hidden = true)
    @Nullable
    String watched;

    @Option(names = "--since", hidden = true)
    long since;

    @Option(names = "--status", hidden = true)
    int status;

    @Override
    public Integer call() throws IOException {
        if (watched != null) {
            Epilogue.ofWatchedJob(System.in, watched, since, status, out());
            return PROBLEM_FOUND;
        }
        if (exe != null && !Files.isRegularFile(exe)) throw new FloeException("--exe " + exe + ": no such file");
        if (sysroot != null) requireFolder("--sysroot", sysroot);
        folders.forEach(folder -> requireFolder("--lib-dir", folder));

        Triage triage = new Triage(new Binaries(exe, sysroot, folders));
        boolean allRead = true;
        for (Path file : new LinkedHashSet<>(files.isEmpty() ? List.of(STANDARD_INPUT) : files))
            allRead &= read(triage, file);
        Findings findings = triage.findings(!noResolve);
        findings.notes().forEach(this::say);
        if (!allRead && !findings.outcome().failed()) return BAD_INPUT;
        if (json) Json.print(out(), FindingsJson.of(findings));
        else new FindingsText(out(), full).print(findings);
        if (!allRead) return BAD_INPUT;
        return findings.outcome().failed() ? PROBLEM_FOUND : FINE;
    }

    /** One bad file does not hide the crashes in the others. */
    private boolean read(Triage triage, Path file) {
        try {
            if (file.equals(STANDARD_INPUT)) {
                triage.read("standard input", System.in);
            } else if (Files.isDirectory(file)) {
                boolean allRead = true;
                for (Path log : JobOutput.in(file)) allRead &= read(triage, log);
                return allRead;
            } else {
                triage.read(file);
            }
            return true;
        } catch (FloeException e) {
            say(String.valueOf(e.getMessage()));
            return false;
        }
    }

    private static void requireFolder(String option, Path folder) {
        if (!Files.isDirectory(folder)) throw new FloeException(option + " " + folder + ": no such folder");
    }
}
