package dev.floe.recordings.capture;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.WholeFile;
import dev.floe.recordings.event.JfrFile;
import dev.floe.recordings.event.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Saves what JFR had flushed of the recordings of killed processes. */
public final class Recovery {
    /** What a recovered recording lacks. */
    public static final String LOSS = "JFR flushes once a second, so about the last second may be missing";

    // JFR names its folder after the time and the pid. No other folder is ever emptied.
    private static final Pattern REPOSITORY = Pattern.compile("\\d{4}(?:_\\d\\d){5}_(\\d{1,9})(?:_\\d+)?");

    private Recovery() {}

    /** Recovers each unfinished recording in a folder whose process has ended, and says what became of it. */
    public static List<String> recover(Path folder) {
        List<String> outcomes = new ArrayList<>();
        for (Path link : Repository.unfinishedIn(folder)) {
            try {
                Path repository = Files.readSymbolicLink(link);
                Matcher name = REPOSITORY.matcher(String.valueOf(repository.getFileName()));
                if (name.matches() && !isAlive(name.group(1))) outcomes.add(recover(link, new Repository(repository)));
            } catch (IOException e) {
                outcomes.add("cannot recover " + link + ": " + Text.reason(e));
            } catch (FloeException e) {
                outcomes.add(String.valueOf(e.getMessage()));
            }
        }
        return outcomes;
    }

    // A killed process that nobody has reaped yet has no executable.
    private static boolean isAlive(String pid) {
        return Files.exists(Path.of("/proc", pid)) && !Files.notExists(Path.of("/proc", pid, "exe"));
    }

    private static String recover(Path link, Repository repository) throws IOException {
        if (!Files.isDirectory(repository.folder())) {
            return "cannot recover " + link + " here: " + repository.folder() + " is on another host, or was removed";
        }
        String recording = link.toString().substring(0, link.toString().length() - Recorder.UNFINISHED.length());
        Path file = Path.of(recording.replaceFirst("\\.jfr$", JfrFile.RECOVERED));
        List<Path> chunks = repository.chunks();
        WholeFile.write(file, out -> Repository.copy(chunks, out));
        boolean empty = Files.size(file) == 0;
        if (empty) Files.delete(file);
        Files.deleteIfExists(Path.of(recording + Recorder.DRAFT));
        Files.delete(link);
        for (Path chunk : chunks) Files.delete(chunk);
        repository.folder().toFile().delete();
        return empty
                ? recording + " is lost: its process was killed before JFR's first flush"
                : "recovered " + file + " from a killed process. " + LOSS;
    }
}
