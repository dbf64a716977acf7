package dev.floe.probes.process;

import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.LauncherVariables;
import dev.floe.probes.os.Proc;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.zip.CRC32C;

/** Learns from {@code /proc} who started a process, and as which rank of which job. */
final class LauncherProbe {
    private static final Set<String> LAUNCHERS = Set.of(
            "mpirun",
            "mpiexec",
            "prterun",
            "prted",
            "prte",
            "orterun",
            "orted",
            "hydra_pmi_proxy",
            "srun",
            "slurmstepd");
    private static final Set<String> OWN_LAUNCHERS = Set.of("run", "watch", "demo", "perf");
    private static final int MAX_ANCESTORS = 64;

    private LauncherProbe() {}

    /** Whether it is a launcher of MPI or Slurm, or a daemon of one. */
    static boolean isLauncher(long pid) {
        return LAUNCHERS.contains(Proc.name(pid).replaceFirst("\\..*", ""));
    }

    /** Whether it is {@code floe run}, {@code floe watch} or the like. */
    static boolean isOwnLauncher(long pid) {
        return OWN_LAUNCHERS.contains(after(Proc.commandLine(pid), "dev.floe.cli.Main"));
    }

    /** Notes the launchers and the Slurm step in one living process of each job, so that snapshots carry them too. */
    static void addTo(List<ProcessState> processes) {
        Set<String> done = new HashSet<>();
        processes.replaceAll(process -> {
            if (!process.phase().isKnownAlive() || !done.add(process.jobId())) return process;
            List<String> launchers = ancestors(process.pid()).stream()
                    .filter(pid -> isLauncher(pid) || isOwnLauncher(pid))
                    .map(LauncherProbe::label)
                    .toList();
            Map<String, String> environment = Proc.environment(process.pid());
            return process.withRow(row -> row.with(ProcessSchema.LAUNCHERS, String.join(" ", launchers))
                    .with(ProcessSchema.BATCH_JOB, environment.getOrDefault("SLURM_JOB_ID", process.batchJob()))
                    .with(ProcessSchema.BATCH_STEP, environment.getOrDefault("SLURM_STEP_ID", "")));
        });
    }

    /** Adds what the launcher told a process that has no state file. With no rank, it is a job of its own. */
    static RowImage withPlaceInJob(RowImage row, ProcessIdentity process, Map<String, String> environment) {
        RowImage numbered = withNumber(row, ProcessSchema.RANK, LauncherVariables.rank(environment));
        numbered = withNumber(numbered, ProcessSchema.SIZE, LauncherVariables.size(environment));
        List<Long> ancestors = ancestors(process.pid());
        if (!numbered.has(ProcessSchema.RANK) || ancestors.isEmpty())
            return numbered.with(ProcessSchema.JOB, label(process.pid())).with(ProcessSchema.JOB_ID, idOf(process));
        // Wrapper scripts may stand between a rank and its launchers.
        List<Long> launchers = ancestors.stream()
                .dropWhile(pid -> !isLauncher(pid))
                .takeWhile(LauncherProbe::isLauncher)
                .toList();
        long starter = launchers.isEmpty() ? ancestors.getFirst() : launchers.getLast();
        String key = sharedKey(launchers, environment)
                .orElseGet(() -> Proc.identity(starter).orElse(process).toString());
        return numbered.with(
                        ProcessSchema.JOB, Proc.name(launchers.isEmpty() ? process.pid() : starter) + "-" + starter)
                .with(ProcessSchema.JOB_ID, idOf(key));
    }

    /** What the ranks of a job have in common on all of its hosts. */
    private static Optional<String> sharedKey(List<Long> launchers, Map<String, String> environment) {
        List<String> daemon = launchers.isEmpty() ? List.of() : Proc.commandLine(launchers.getFirst());
        String hydra = after(daemon, "--control-port");
        if (!hydra.isEmpty()) return Optional.of(hydra + " " + after(daemon, "--pgid"));
        // Open MPI 4 makes its namespace of only 16 bits, so two jobs may share it.
        String openMpi = environment.getOrDefault("PMIX_NAMESPACE", "")
                + environment.getOrDefault("OMPI_MCA_orte_precondition_transports", "");
        if (!openMpi.isEmpty()) return Optional.of(openMpi);
        return Optional.ofNullable(environment.get("SLURM_STEP_ID"))
                .map(step -> environment.get("SLURM_JOB_ID") + "." + step);
    }

    /** Makes a job id. It begins with a letter, so that it is not taken for a pid. */
    static String idOf(Object key) {
        CRC32C sum = new CRC32C();
        sum.update(key.toString().getBytes(StandardCharsets.UTF_8));
        return "u" + HexFormat.of().toHexDigits((int) sum.getValue());
    }

    private static String label(long pid) {
        return Proc.name(pid) + "-" + pid;
    }

    /** The nearest first. */
    private static List<Long> ancestors(long pid) {
        List<Long> ancestors = new ArrayList<>();
        for (long parent = Proc.parent(pid);
                parent > 0 && ancestors.size() < MAX_ANCESTORS;
                parent = Proc.parent(parent)) ancestors.add(parent);
        return ancestors;
    }

    private static String after(List<String> words, String word) {
        int index = words.indexOf(word);
        return index < 0 || index + 1 == words.size() ? "" : words.get(index + 1);
    }

    private static RowImage withNumber(RowImage row, NumberColumn column, OptionalInt number) {
        return number.isPresent() ? row.with(column, number.getAsInt()) : row;
    }
}
