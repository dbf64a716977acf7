package dev.floe.cli.inspect;

import dev.floe.probes.model.Capture;
import dev.floe.probes.process.LocalSource;
import java.nio.file.Path;
import java.util.List;

/** Reads a file that is given as a target. */
final class SavedFiles {
    private SavedFiles() {}

    static Capture read(Path file) {
        return new Capture(List.of(LocalSource.read(file)), List.of());
    }
}
