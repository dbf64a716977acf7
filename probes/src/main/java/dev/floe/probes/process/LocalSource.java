package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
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
import java.util.List;

/** The state files in a folder of this host. */
public record LocalSource(Path folder) implements StateSource {
    /** The folder that {@code FLOE_DIR} names. */
    public static LocalSource standard() {
        return new LocalSource(FloeDirectory.path());
    }

    @Override
    public Capture read() {
        List<Reading> readings = new ArrayList<>();
        List<Gap> gaps = new ArrayList<>();
        for (Path file : FloeDirectory.stateFiles(folder)) {
            try {
                Reading reading = read(file);
                // A process that ends well removes its file first, and must not be taken for one that died.
                if (reading.phase() != Phase.DEAD || Files.exists(file)) readings.add(reading);
            } catch (FloeException e) {
                if (Files.exists(file)) gaps.add(new Gap("", file.toString(), String.valueOf(e.getMessage())));
            }
        }
        return new Capture(readings, gaps);
    }

    @Override
    public Capture readWithStacks(String jobId) {
        Capture capture = read();
        List<ProcessState> processes = capture.readings().stream()
                .map(ProcessState::new)
                .filter(process -> process.jobId().equals(jobId))
                .toList();
        return new Capture(Stacks.readingsWithStacks(processes), capture.gaps());
    }

    /** Reads one state file, and looks at its process. */
    public static Reading read(Path file) {
        StateImage image = FaultReader.complete(file, StateReader.read(file));
        return new Reading(image, phase(file, image), System.currentTimeMillis(), file.toString(), "");
    }

    private static Phase phase(Path file, StateImage image) {
        boolean frozen = image.process().number("frozen") != 0 || FaultReader.isFrozen(file);
        return switch (image.identity().liveness()) {
            case DEAD -> Phase.DEAD;
            case RUNNING -> frozen ? Phase.FROZEN : Phase.RUNNING;
            case STOPPED -> frozen ? Phase.FROZEN : Phase.STOPPED;
            case UNKNOWN -> Phase.UNKNOWN;
        };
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
