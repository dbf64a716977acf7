package dev.floe.probes.process;

import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import dev.floe.probes.os.Proc;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the user's processes that have UCX or MPI loaded. It reads {@code /proc} and disturbs nothing. */
final class NativeProcesses {
    private static final String PROBE = LibraryProbe.class.getPackageName() + ".ProbeMain";

    /** What is known of a pid. It holds while the process keeps its parent and loads no code. */
    private record Known(List<String> fingerprint, Optional<RowImage> row) {
        boolean holds(List<String> current) {
            return fingerprint.equals(current)
                    && row.map(its -> phase(its) != Phase.DEAD).orElse(true);
        }
    }

    private final @Nullable Path folder;
    // One entry for each living process of the user.
    private Map<Long, Known> known = Map.of();

    /** Processes whose {@code FLOE_DIR} is another than this folder are marked as unlisted. */
    NativeProcesses(@Nullable Path folder) {
        this.folder = folder;
    }

    /** All but those with these pids, which have state files. */
    List<ProcessState> find(Set<Long> skipped) {
        Map<Long, Known> seen = new HashMap<>();
        for (long pid : Proc.pids()) {
            if (skipped.contains(pid) || pid == ProcessIdentity.self().pid() || !Proc.isOwn(Path.of("/proc/" + pid)))
                continue;
            List<String> fingerprint = fingerprint(pid);
            Known before = known.get(pid);
            seen.put(pid, before != null && before.holds(fingerprint) ? before : new Known(fingerprint, describe(pid)));
        }
        known = seen;
        return withDistinctRanks(seen.values().stream()
                        .flatMap(each -> each.row.stream())
                        .sorted(Comparator.comparingLong((RowImage row) -> row.number(ProcessSchema.START_TICKS))
                                .thenComparingLong(row -> row.number(ProcessSchema.PID)))
                        .toList())
                .stream()
                .map(row -> new ProcessState(reading(row, phase(row))))
                .filter(process -> process.phase() != Phase.DEAD)
                .toList();
    }

    // A process's map is long, so it is read again only when the size of its code has changed.
    private static List<String> fingerprint(long pid) {
        return Proc.lines(Proc.of(pid, "status")).stream()
                .filter(line -> line.startsWith("PPid") || line.startsWith("VmExe") || line.startsWith("VmLib"))
                .toList();
    }

    /** A child that a rank has forked inherits the rank's variables, and is a job of its own. */
    private static List<RowImage> withDistinctRanks(List<RowImage> oldestFirst) {
        Set<String> taken = new HashSet<>();
        return oldestFirst.stream()
                .map(row -> taken.add(row.text(ProcessSchema.JOB_ID) + ":" + row.number(ProcessSchema.RANK))
                        ? row
                        : row.with(ProcessSchema.JOB_ID, LauncherProbe.idOf(identity(row)))
                                .with(ProcessSchema.UNLISTED, 1))
                .toList();
    }

    private Optional<RowImage> describe(long pid) {
        Set<String> files = mappedLibraries(pid);
        List<String> libraries = libraries(files);
        if (libraries.isEmpty() || LauncherProbe.isLauncher(pid)) return Optional.empty();
        List<String> command = Proc.commandLine(pid);
        Optional<ProcessIdentity> identity = Proc.identity(pid);
        if (identity.isEmpty() || command.contains(PROBE)) return Optional.empty();
        Map<String, String> environment = Proc.environment(pid);
        // A watched rank has no state file until it calls MPI_Init, and none after it has finished.
        boolean listed = usesFolder(environment) && !anyOf(files, "libfloe-monitor");
        RowImage row = RowImage.EMPTY
                .with(ProcessSchema.WRITER, Writer.TOOLS)
                .with(ProcessSchema.PID, pid)
                .with(ProcessSchema.START_TICKS, identity.get().startTicks())
                .with(ProcessSchema.BOOT_ID, identity.get().bootId())
                .with(ProcessSchema.PID_NAMESPACE, identity.get().pidNamespace())
                .with(ProcessSchema.HOST, Platform.hostName())
                .with(ProcessSchema.STARTED_AT, startedAt(pid))
                .with(ProcessSchema.PROGRAM, command.isEmpty() ? "" : command.getFirst())
                .with(ProcessSchema.COMMAND, String.join(" ", command))
                .with(ProcessSchema.LIBRARY, String.join(",", libraries))
                .with(ProcessSchema.UNLISTED, listed ? 0 : 1);
        return Optional.of(LauncherProbe.withPlaceInJob(row, identity.get(), environment));
    }

    private boolean usesFolder(Map<String, String> environment) {
        if (folder == null) return true;
        String own = environment.getOrDefault("FLOE_DIR", "");
        try {
            Path path = own.isEmpty() ? Path.of("/dev/shm", "floe-" + Platform.userId()) : Path.of(own);
            return Path.of(environment.getOrDefault("PWD", "/"))
                    .resolve(path)
                    .normalize()
                    .equals(folder.toAbsolutePath().normalize());
        } catch (InvalidPathException _) {
            return false;
        }
    }

    private static long startedAt(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().startInstant())
                .orElseGet(Instant::now)
                .toEpochMilli();
    }

    private static Set<String> mappedLibraries(long pid) {
        return Proc.lines(Proc.of(pid, "maps")).stream()
                .map(line -> Text.fileName(line))
                .filter(file -> file.startsWith("lib"))
                .collect(Collectors.toSet());
    }

    private static List<String> libraries(Set<String> files) {
        List<String> libraries = new ArrayList<>();
        if (anyOf(files, "libmpi.so", "libmpi_abi.so", "libmpich.so", "libmpi_cray", "libmpi_gnu")) {
            libraries.add(anyOf(files, "libopen-pal") ? "ompi" : "mpich");
        }
        if (anyOf(files, "libucs.so", "libucs-")) libraries.add("ucx");
        if (!libraries.isEmpty() && anyOf(files, "libfabric.so")) libraries.add("ofi");
        return libraries;
    }

    private static boolean anyOf(Set<String> files, String... beginnings) {
        return Stream.of(beginnings).anyMatch(start -> files.stream().anyMatch(file -> file.startsWith(start)));
    }

    private static Reading reading(RowImage row, Phase phase) {
        return new Reading(new StateImage(List.of()), phase, System.currentTimeMillis(), "", "")
                .withTable(ProcessSchema.TABLE, List.of(row));
    }

    private static ProcessIdentity identity(RowImage row) {
        return reading(row, Phase.RUNNING).image().identity();
    }

    private static Phase phase(RowImage row) {
        Phase phase = LocalSource.phase(identity(row));
        return phase == Phase.UNKNOWN ? Phase.DEAD : phase;
    }
}
