package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.StateReader;
import dev.floe.probes.debug.FaultReader;
import dev.floe.probes.debug.Stacks;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The state files in a folder of this host. */
public final class LocalSource implements StateSource {
    private final Path folder;
    private final CallSites sites = new CallSites();
    // What crashed jobs have left must not be read again for every frame of another job.
    private final Map<Path, String> jobIdsOfDead = new HashMap<>();

    public LocalSource(Path folder) {
        this.folder = folder;
    }

    /** The folder that {@code FLOE_DIR} names. */
    public static LocalSource standard() {
        return new LocalSource(FloeDirectory.path());
    }

    @Override
    public Capture read(Detail detail, String jobId) {
        List<ProcessState> processes = new ArrayList<>();
        List<Gap> gaps = new ArrayList<>();
        for (Path file : FloeDirectory.stateFiles(folder)) {
            if (!jobId.isEmpty() && !jobIdsOfDead.getOrDefault(file, jobId).equals(jobId)) continue;
            try {
                ProcessState process = new ProcessState(read(file, detail));
                if (process.phase() == Phase.DEAD) {
                    // A process that ends well removes its file first, and must not be taken for one that died.
                    if (!Files.exists(file) || (process.isNative() && process.hasClosed())) continue;
                    jobIdsOfDead.put(file, process.jobId());
                }
                processes.add(process);
            } catch (FloeException e) {
                if (Files.exists(file)) gaps.add(new Gap("", file.toString(), String.valueOf(e.getMessage())));
            }
        }
        processes = new ArrayList<>(sites.locate(processes));
        EndedRanks.addTo(processes);
        if (detail != Detail.STACKS)
            return new Capture(processes.stream().map(ProcessState::reading).toList(), gaps);
        processes.removeIf(process -> !jobId.isEmpty() && !process.jobId().equals(jobId));
        return new Capture(Stacks.readingsWithStacks(processes), gaps);
    }

    /** Reads one state file, and looks at its process. */
    public static Reading read(Path file) {
        return read(file, Detail.FULL);
    }

    private static Reading read(Path file, Detail detail) {
        Predicate<String> wanted = table -> detail != Detail.ACTIVITY
                || !(table.equals(VariableSchema.TABLE.name()) || table.equals(ComponentSchema.TABLE.name()));
        StateImage image = StateReader.read(file, wanted);
        return FaultReader.complete(
                new Reading(image, phase(file, image), System.currentTimeMillis(), file.toString(), ""));
    }

    private static Phase phase(Path file, StateImage image) {
        ProcessIdentity.Liveness liveness = image.identity().liveness();
        if (liveness == ProcessIdentity.Liveness.DEAD) return Phase.DEAD;
        if (liveness == ProcessIdentity.Liveness.UNKNOWN) return Phase.UNKNOWN;
        if (image.process().number(ProcessSchema.FROZEN) != 0 || FaultReader.isFrozen(file)) return Phase.FROZEN;
        return liveness == ProcessIdentity.Liveness.STOPPED ? Phase.STOPPED : Phase.RUNNING;
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public String place() {
        return "in " + folder;
    }
}
