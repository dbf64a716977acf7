package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.os.ProcessStatus;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.StateReader;
import dev.floe.probes.control.LibraryVariables;
import dev.floe.probes.debug.FaultReader;
import dev.floe.probes.debug.Stacks;
import dev.floe.probes.debug.UcxFreeze;
import dev.floe.probes.debug.WatchedFaults;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import dev.floe.probes.symbols.CallSites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The state files in a folder of this host, and the UCX and MPI processes that have none there. */
public final class LocalSource implements StateSource {
    private static final int MANY_FILES = 64;

    private final @Nullable Path folder;
    private final NativeProcesses unwatched;
    private final CallSites sites = new CallSites();
    private final ResourceProbe resources = new ResourceProbe();
    // What crashed jobs have left must not be read again for every frame of another job.
    private final Map<Path, String> jobIdsOfDead = new ConcurrentHashMap<>();

    /** With no folder, every process that has UCX or MPI loaded is taken as one without a state file. */
    public LocalSource(@Nullable Path folder) {
        this.folder = folder;
        unwatched = new NativeProcesses(folder);
    }

    /** The folder that {@code FLOE_DIR} names. */
    public static LocalSource standard() {
        return new LocalSource(FloeDirectory.path());
    }

    @Override
    public Capture read(Detail detail, String jobId) {
        List<Path> files = folder == null ? List.of() : FloeDirectory.stateFiles(folder);
        Queue<Gap> unread = new ConcurrentLinkedQueue<>();
        List<ProcessState> found = (files.size() > MANY_FILES ? files.parallelStream() : files.stream())
                .filter(file -> jobId.isEmpty()
                        || jobIdsOfDead.getOrDefault(file, jobId).equals(jobId))
                .flatMap(file -> process(file, detail, unread).stream())
                .toList();
        List<Gap> gaps = List.copyOf(unread);
        List<ProcessState> processes = new ArrayList<>(sites.locate(found));
        WatchedFaults.addReports(processes);
        EndedRanks.addTo(processes);
        processes.addAll(unwatched.find(livingPids(processes)));
        LauncherProbe.addTo(processes);
        resources.addTo(processes, detail);
        if (detail != Detail.STACKS) {
            Capture capture =
                    new Capture(processes.stream().map(ProcessState::reading).toList(), gaps);
            return detail == Detail.VARIABLES ? LibraryVariables.addTo(capture, jobId) : capture;
        }
        processes.removeIf(process ->
                jobId.isEmpty() ? process.isUnwatched() : !process.jobId().equals(jobId));
        return new Capture(Stacks.readingsWithStacks(processes), gaps);
    }

    private Optional<ProcessState> process(Path file, Detail detail, Queue<Gap> unread) {
        try {
            ProcessState process = new ProcessState(read(file, detail));
            if (process.phase() != Phase.DEAD) return Optional.of(process);
            // A process that ends well removes its file first, and must not be taken for one that died.
            boolean endedWell = process.isNative()
                    && process.hasClosed()
                    && process.faults().isEmpty()
                    && !process.hasLeaked();
            if (!Files.exists(file) || endedWell) return Optional.empty();
            jobIdsOfDead.put(file, process.jobId());
            return Optional.of(process);
        } catch (FloeException e) {
            if (Files.exists(file)) unread.add(new Gap("", file.toString(), String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    private static Set<Long> livingPids(List<ProcessState> processes) {
        return processes.stream()
                .filter(process -> process.phase().isKnownAlive())
                .map(ProcessState::pid)
                .collect(Collectors.toSet());
    }

    /** Reads one state file, and looks at its process. */
    public static Reading read(Path file) {
        return read(file, Detail.FULL);
    }

    private static Reading read(Path file, Detail detail) {
        StateImage image = StateReader.read(file, detail::includes);
        Reading reading = new Reading(image, phase(file, image), System.currentTimeMillis(), file.toString(), "");
        return isNative(image) ? reading : FaultReader.complete(reading);
    }

    private static boolean isNative(StateImage image) {
        return image.process().has(ProcessSchema.WRITER);
    }

    private static Phase phase(Path file, StateImage image) {
        Phase phase = phase(image.identity());
        if (!phase.isKnownAlive()) return phase;
        boolean isFrozen =
                image.process().number(ProcessSchema.FROZEN) != 0 || (!isNative(image) && FaultReader.isFrozen(file));
        return isFrozen ? Phase.FROZEN : phase;
    }

    /** As far as the kernel tells it. */
    static Phase phase(ProcessIdentity process) {
        Optional<ProcessStatus> status = ProcessStatus.of(process.pid());
        return switch (process.liveness(status)) {
            case RUNNING -> UcxFreeze.holds(process.pid(), status.orElseThrow()) ? Phase.FROZEN : Phase.RUNNING;
            case STOPPED -> Phase.STOPPED;
            case DEAD -> Phase.DEAD;
            case UNKNOWN -> Phase.UNKNOWN;
        };
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public String place() {
        return folder == null ? "with UCX or MPI loaded" : "in " + folder;
    }
}
