package dev.floe.probes.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the user's processes that have UCX or MPI loaded. It reads {@code /proc} and disturbs nothing. */
public final class NativeProcesses {
    private static final Path PROC = Path.of("/proc");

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
        Path folder = PROC.resolve(Long.toString(pid));
        try {
            if (!uid(folder).equals(uid(PROC.resolve("self")))) return Optional.empty();
            List<String> libraries = libraries(folder);
            String name = name(pid);
            if (libraries.isEmpty() || isLauncher(name)) return Optional.empty();
            Map<String, String> environment = environment(folder);
            Integer rank = firstNumber(environment, RANK_NAMES);
            String job = rank == null ? name + "-" + pid : job(pid, name);
            String command = String.join(" ", strings(folder.resolve("cmdline")));
            Integer size = firstNumber(environment, SIZE_NAMES);
            return Optional.of(new NativeProcess(job, rank, size, pid, phase(folder), libraries, command));
        } catch (IOException | UncheckedIOException goneOrClosedToUs) {
            return Optional.empty();
        }
    }

    private static Object uid(Path folder) throws IOException {
        return Files.getAttribute(folder, "unix:uid");
    }

    private static List<String> libraries(Path folder) throws IOException {
        Set<String> files;
        try (Stream<String> maps = Files.lines(folder.resolve("maps"), ISO_8859_1)) {
            files = maps.map(line -> line.substring(line.lastIndexOf('/') + 1))
                    .filter(file -> file.startsWith("lib"))
                    .collect(Collectors.toSet());
        }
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
        try {
            return new String(Files.readAllBytes(PROC.resolve(pid + "/comm")), UTF_8).strip();
        } catch (IOException gone) {
            return "process";
        }
    }

    private static String phase(Path folder) throws IOException {
        String stat = Files.readString(folder.resolve("stat"), ISO_8859_1);
        String afterName = stat.substring(stat.lastIndexOf(')') + 1).strip();
        return afterName.startsWith("T") || afterName.startsWith("t") ? "stopped" : "running";
    }

    private static Map<String, String> environment(Path folder) throws IOException {
        Map<String, String> environment = new HashMap<>();
        for (String entry : strings(folder.resolve("environ"))) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) environment.put(parts[0], parts[1]);
        }
        return environment;
    }

    private static List<String> strings(Path file) throws IOException {
        return List.of(new String(Files.readAllBytes(file), UTF_8).split("\0"));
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
