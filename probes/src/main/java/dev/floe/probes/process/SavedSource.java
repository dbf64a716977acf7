package dev.floe.probes.process;

import dev.floe.probes.model.Capture;
import java.nio.file.Path;

/** Readings that were taken earlier. */
public record SavedSource(Path file, Capture capture) implements StateSource {
    @Override
    public Capture read(Detail detail, String jobId) {
        return capture;
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public String place() {
        return "in " + file;
    }
}
