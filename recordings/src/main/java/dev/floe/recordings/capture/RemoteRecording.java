package dev.floe.recordings.capture;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.Verbs;
import dev.floe.engine.event.Profile;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.probes.control.Control;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Parallel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A recording that a process of this host takes when asked to. It ends by itself after its duration. */
public record RemoteRecording(ProcessState process, Path file) {
    // Starting JFR takes seconds on a busy host, and so does writing a large file.
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Asks the processes side by side. Each that does not start is explained to {@code problems}, on any thread. */
    public static List<RemoteRecording> start(
            List<ProcessState> processes,
            Path folder,
            Profile profile,
            long maxBytes,
            Duration duration,
            Consumer<String> problems) {
        String[] request = {
            "start",
            folder.toAbsolutePath().toString(),
            profile.name(),
            Long.toString(maxBytes),
            Long.toString(duration.toMillis())
        };
        return Parallel.map(processes, Control.MAX_AT_ONCE, process -> {
                    try {
                        List<String> reply = Control.call(process, PATIENCE, Verbs.RECORD, request);
                        return Optional.of(new RemoteRecording(process, Path.of(reply.getFirst())));
                    } catch (FloeException e) {
                        problems.accept("rank " + process.rank() + ": " + e.getMessage());
                        return Optional.<RemoteRecording>empty();
                    }
                })
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** Has the recordings written now. {@link #isWritten} tells which were. */
    public static void stop(List<RemoteRecording> recordings) {
        Parallel.map(recordings, Control.MAX_AT_ONCE, recording -> {
            try {
                return recording.isRunning()
                        ? Control.call(recording.process, PATIENCE, Verbs.RECORD, "stop", recording.file.toString())
                        : List.of();
            } catch (FloeException unreachable) {
                return List.of();
            }
        });
    }

    public boolean isRunning() {
        return hasDraft() && process.identity().liveness() != ProcessIdentity.Liveness.DEAD;
    }

    public boolean isWritten() {
        return !hasDraft() && Files.exists(file);
    }

    private boolean hasDraft() {
        return Files.exists(file.resolveSibling(file.getFileName() + Recorder.DRAFT));
    }
}
