package dev.floe.probes.library;

import dev.floe.probes.model.Phase;
import dev.floe.probes.os.Proc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the user's processes that have UCX or MPI loaded. It reads {@code /proc} and disturbs nothing. */
public final class NativeProcesses {

    // The innermost launcher comes first: mpirun inside a Slurm job passes on Slurm's numbers unchanged.
    private static final List<String> RANK_NAMES =
            List.of("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID", "MV2_COMM_WORLD_RANK", "SLURM_PROCID");
    private static final List<String> SIZE_NAMES =
            List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");
    private static final Set<String> LAUNCHERS = Set.of(
            "mpirun", "mpiexec", "prterun", "prted", "prte", "orterun", "orted", "hydra_pmi_proxy", "slurmstepd");

    private NativeProcesses() {}

    /** All of them, by job and rank. */
    public static List<NativeProcess> list() {
        return ProcessHandle.allProcesses()
                .flatMap(process -> of(process.pid()).stream())
                .sorted(Comparator.comparing(NativeProcess::job)
                        .thenComparing(NativeProcess::rank, Comparator.nullsLast(Comparator.naturalOrder()))
                        .thenComparingLong(NativeProcess::pid))
                .toList();
    }

    /** Empty when the process is gone, is another user's, is a launcher, or has neither UCX nor MPI loaded. */
    public static Optional<NativeProcess> of(long pid) {
        if (!Proc.isOwn(Path.of("/proc/" + pid))) return Optional.empty();
        List<String> libraries = libraries(pid);
        String name = name(pid);
        if (libraries.isEmpty() || isLauncher(name)) return Optional.empty();
        Map<String, String> environment = Proc.environment(pid);
        Integer rank = firstNumber(environment, RANK_NAMES);
        String job = rank == null ? name + "-" + pid : job(pid, name);
        String command = String.join(" ", Proc.commandLine(pid));
        Integer size = firstNumber(environment, SIZE_NAMES);
        return Optional.of(new NativeProcess(job, rank, size, pid, phase(pid).label(), libraries, command));
    }

    private static List<String> libraries(long pid) {
        Set<String> files = Proc.lines(Proc.of(pid, "maps")).stream()
                .map(line -> line.substring(line.lastIndexOf('/') + 1))
                .filter(file -> file.startsWith("lib"))
                .collect(Collectors.toSet());
        List<String> libraries = new ArrayList<>();
        if (anyOf(files, "libmpi.so", "libmpi_abi.so", "libmpich.so", "libmpi_cray", "libmpi_gnu")) {
            libraries.add(anyOf(files, "libopen-pal") ? "ompi" : "mpich");
        }
        if (anyOf(files, "libucs.so", "libucs-")) libraries.add("ucx");
        if (!libraries.isEmpty() && anyOf(files, "libfabric.so")) libraries.add("ofi");
        return List.copyOf(libraries);
    }

    private static boolean anyOf(Set<String> files, String... beginnings) {
        return Stream.of(beginnings).anyMatch(start -> files.stream().anyMatch(file -> file.startsWith(start)));
    }

    /** Names a job after its outermost launcher, looking past any wrapper script or proxy in between. */
    private static String job(long pid, String name) {
        Optional<ProcessHandle> parent = ProcessHandle.of(pid).flatMap(ProcessHandle::parent);
        String job = name + "-" + parent.map(ProcessHandle::pid).orElse(pid);
        boolean found = false;
        for (; parent.isPresent(); parent = parent.get().parent()) {
            String ancestor = name(parent.get().pid());
            if (isLauncher(ancestor)) {
                job = ancestor + "-" + parent.get().pid();
                found = true;
            } else if (found) {
                break;
            }
        }
        return job;
    }

    private static boolean isLauncher(String name) {
        return LAUNCHERS.contains(name.replaceFirst("\\..*", ""));
    }

    private static String name(long pid) {
        return Proc.text(Proc.of(pid, "comm")).orElse("process");
    }

    private static Phase phase(long pid) {
        String state = Proc.field(Proc.of(pid, "status"), "State").orElse("");
        return state.startsWith("T") || state.startsWith("t") ? Phase.STOPPED : Phase.RUNNING;
    }

    private static @Nullable Integer firstNumber(Map<String, String> environment, List<String> names) {
        return names.stream()
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> value.matches("[0-9]{1,9}"))
                .map(Integer::valueOf)
                .findFirst()
                .orElse(null);
    }
}
