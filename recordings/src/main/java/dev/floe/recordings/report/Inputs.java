package dev.floe.recordings.report;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Recorder;
import dev.floe.probes.model.ProcessState;
import dev.floe.recordings.WholeFile;
import dev.floe.recordings.capture.Recovery;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.event.JfrFile;
import dev.floe.recordings.event.Repository;
import dev.floe.recordings.snapshot.SnapshotEvents;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds the events in what a user names: recordings, folders of them, and snapshots. */
public final class Inputs {
    private Inputs() {}

    /** Gives at least one source. */
    public static List<EventSource> open(List<Path> paths) {
        List<EventSource> sources = new ArrayList<>();
        for (Path path : paths) {
            if (Files.isDirectory(path)) sources.addAll(inFolder(path));
            else if (SnapshotFile.startsLikeOne(path)) sources.addAll(inSnapshot(path));
            else sources.add(new JfrFile(path));
        }
        return sources;
    }

    private static List<EventSource> inFolder(Path folder) {
        if (folder.toString().endsWith(Recorder.UNFINISHED)) return List.of(new Repository(folder));
        List<EventSource> sources = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            // Copying from macOS leaves a hidden file beside each real one.
            files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jfr")
                            && !file.getFileName().toString().startsWith("."))
                    .sorted()
                    .forEach(file -> sources.add(new JfrFile(file)));
        } catch (IOException e) {
            throw new FloeException("cannot read " + folder + ": " + WholeFile.reason(e) + ".", e);
        }
        Recovery.unfinishedIn(folder).forEach(link -> sources.add(new Repository(link)));
        if (sources.isEmpty()) {
            throw new FloeException(
                    folder + " holds no .jfr file. Take recordings with 'floe run --record' or 'floe record'.");
        }
        return sources;
    }

    private static List<SnapshotEvents> inSnapshot(Path file) {
        return SnapshotFile.read(file).readings().stream()
                .map(reading -> new SnapshotEvents(file.toString(), new ProcessState(reading)))
                .toList();
    }
}
