package dev.floe.cli.inspect;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.probes.model.Capture;
import dev.floe.probes.process.LocalSource;
import dev.floe.recordings.event.JfrFile;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a file that is given as a target: a snapshot, or one process's state file. */
final class SavedFiles {
    private SavedFiles() {}

    static Capture read(Path file) {
        if (SnapshotFile.startsLikeOne(file)) return SnapshotFile.read(file);
        if (JfrFile.startsLikeOne(file))
            throw new FloeException(file + " is a recording, not a snapshot. Read it with 'floe report'.");
        try {
            return new Capture(List.of(LocalSource.read(file)), List.of());
        } catch (FloeException e) {
            if (file.toString().endsWith(FloeDirectory.STATE_SUFFIX) || !Files.isReadable(file)) throw e;
            throw new FloeException(
                    file
                            + (file.toFile().length() == 0
                                    ? " is empty."
                                    : " is neither a Floe snapshot nor a whole state file."),
                    e);
        }
    }
}
