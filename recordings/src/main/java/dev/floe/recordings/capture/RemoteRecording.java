package dev.floe.recordings.capture;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.ControlClient;
import dev.floe.engine.control.ControlSocket;
import dev.floe.engine.control.RecordVerb;
import dev.floe.engine.event.Profile;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** A recording that a process of this host takes when asked to. It ends by itself after its duration. */
public record RemoteRecording(ProcessState process, Path file) {
    // Starting JFR takes seconds on a busy host, and so does writing a large file.
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int MOST_AT_ONCE = 64;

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
        return sideBySide(processes, process -> {
                    try {
                        if (process.phase() == Phase.DEAD)
                            throw new FloeException("Process " + process.pid() + " has ended.");
                        return Optional.of(new RemoteRecording(
                                process, Path.of(call(process, request).getFirst())));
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
        sideBySide(recordings, recording -> {
            try {
                return recording.isRunning() ? call(recording.process, "stop", recording.file.toString()) : List.of();
            } catch (FloeException unreachable) {
                return List.of();
            }
        });
    }

    private static List<String> call(ProcessState process, String... words) {
        return new ControlClient(ControlSocket.beside(process.path()), process.pid(), PATIENCE)
                .call(RecordVerb.NAME, words);
    }

    private static <T, R> List<R> sideBySide(List<T> inputs, Function<T, R> job) {
        try (ExecutorService threads = Executors.newFixedThreadPool(MOST_AT_ONCE)) {
            List<CompletableFuture<R>> results = inputs.stream()
                    .map(input -> CompletableFuture.supplyAsync(() -> job.apply(input), threads))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        }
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
