package dev.floe.probes.host;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.SharedFile;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.StaleFiles;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.Proc;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Room in shared memory, the state folder, and what dead processes left in them. */
final class StorageCheckups {
    private static final Path SHARED = Path.of("/dev/shm");
    private static final long TRIAL_BYTES = 4 << 20;
    private static final long COMFORTABLE_BYTES = 256 << 20;
    private static final String NATIVE_SEGMENT =
            "(sm_segment\\.|vader_segment\\.|ucx_shm_posix_|mpich_shm_|mpich_shar_|psm[23]_shm).*";

    private StorageCheckups() {}

    static Checkup sharedMemory() {
        String cure = "Free some of it, or enlarge it: mount -o remount,size=2G /dev/shm, or docker run --shm-size=2g.";
        try {
            reserveAndMap(SHARED);
        } catch (IOException e) {
            return Checkup.problem("shared memory", String.valueOf(e.getMessage()), cure);
        }
        long free = SHARED.toFile().getUsableSpace();
        String room = SHARED + " has " + Text.bytes(free) + " free of "
                + Text.bytes(SHARED.toFile().getTotalSpace());
        return free >= COMFORTABLE_BYTES
                ? Checkup.ok("shared memory", room + "; reserved and mapped " + Text.bytes(TRIAL_BYTES))
                : Checkup.warning(
                        "shared memory", room + ". When it fills, Floe falls back to TCP and MPI dies of SIGBUS", cure);
    }

    static Checkup stateFolder() {
        try {
            Path folder = FloeDirectory.prepare();
            reserveAndMap(folder);
            return Checkup.ok("state folder", folder + " is private and takes mapped files");
        } catch (FloeException | IOException e) {
            return Checkup.problem(
                    "state folder",
                    String.valueOf(e.getMessage()),
                    "Point FLOE_DIR at a local folder of your own that has room.");
        }
    }

    private static void reserveAndMap(Path folder) throws IOException {
        try (SharedFile file = SharedFile.unnamed(folder, TRIAL_BYTES)) {
            SharedFile.unmap(file.map(0, TRIAL_BYTES, true), TRIAL_BYTES);
        }
    }

    static Checkup leftovers() {
        List<String> findings = new ArrayList<>();
        List<String> cures = new ArrayList<>();
        long dead = stateFiles().stream().filter(StaleFiles::isProvablyDead).count();
        if (dead > 0) {
            findings.add(Text.count(dead, "state file") + " of dead processes");
            cures.add("See them with 'floe ps', and remove them with 'floe clean'.");
        }
        List<Path> segments = unusedNativeSegments();
        if (!segments.isEmpty()) {
            long bytes =
                    segments.stream().mapToLong(file -> file.toFile().length()).sum();
            findings.add(Text.count(segments.size(), "MPI or UCX segment") + " (" + Text.bytes(bytes)
                    + ") that no visible process maps, such as " + segments.getFirst());
            cures.add("Remove the segments while none of your jobs is running.");
        }
        return findings.isEmpty()
                ? Checkup.ok("leftovers", "none")
                : Checkup.warning("leftovers", String.join("; ", findings), String.join(" ", cures));
    }

    private static List<Path> stateFiles() {
        try {
            return FloeDirectory.stateFiles(FloeDirectory.path());
        } catch (FloeException reportedWithTheFolder) {
            return List.of();
        }
    }

    private static List<Path> unusedNativeSegments() {
        List<Path> segments = new ArrayList<>(Proc.entries(SHARED.toString()).stream()
                .filter(name -> name.matches(NATIVE_SEGMENT))
                .map(SHARED::resolve)
                .filter(Proc::isOwn)
                .toList());
        if (segments.isEmpty()) return segments;
        ProcessHandle.allProcesses()
                .forEach(process -> Proc.text(Proc.of(process.pid(), "maps"))
                        .ifPresent(maps -> segments.removeIf(segment -> maps.contains(segment.toString()))));
        return segments;
    }
}
