package dev.floe.recordings.report;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.text.Text;
import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.model.ProcessState;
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
    private static final String JFR = ".jfr";

    private Inputs() {}

    /** The call logs of MPI ranks; none if the paths name something else. */
    public static List<Path> callLogs(List<Path> paths) {
        List<Path> logs = new ArrayList<>();
        List<Path> others = new ArrayList<>();
        for (Path path : paths) {
            List<Path> found = Files.isDirectory(path)
                    ? files(path, CallLogFormat.SUFFIX)
                    : endsWith(path, CallLogFormat.SUFFIX) ? List.of(path) : List.of();
            logs.addAll(found);
            if (found.isEmpty()) others.add(path);
            else if (Files.isDirectory(path)) others.addAll(files(path, JFR));
        }
        if (!logs.isEmpty() && !others.isEmpty()) {
            throw new FloeException(logs.getFirst() + " is the log of an MPI rank, and " + others.getFirst()
                    + " is not. Name the files of one job, such as DIR/*" + CallLogFormat.SUFFIX + ".");
        }
        return logs;
    }

    private static boolean endsWith(Path file, String suffix) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    private static List<Path> files(Path folder, String suffix) {
        try (Stream<Path> files = Files.list(folder)) {
            // Copying from macOS leaves a hidden file beside each real one.
            return files.filter(file -> endsWith(file, suffix)
                            && !file.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new FloeException("cannot read " + folder + ": " + Text.reason(e) + ".", e);
        }
    }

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
        files(folder, JFR).forEach(file -> sources.add(new JfrFile(file)));
        Repository.unfinishedIn(folder).forEach(link -> sources.add(new Repository(link)));
        if (sources.isEmpty()) {
            throw new FloeException(folder + " holds no .jfr file and no " + CallLogFormat.SUFFIX
                    + " file. Take recordings with 'floe run --record', 'floe record' or 'floe watch --record'.");
        }
        return sources;
    }

    private static List<SnapshotEvents> inSnapshot(Path file) {
        return SnapshotFile.read(file).readings().stream()
                .map(reading -> new SnapshotEvents(file.toString(), new ProcessState(reading)))
                .toList();
    }
}
