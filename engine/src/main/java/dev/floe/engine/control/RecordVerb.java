package dev.floe.engine.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Profile;
import dev.floe.engine.event.Recorder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Serves {@code start FOLDER PROFILE BYTES MILLISECONDS}, which replies with the file, and {@code stop FILE}. */
public final class RecordVerb implements ControlSocket.Handler {
    public static final String NAME = "record";

    private RecordVerb() {}

    /** Serves the verb for the rest of the process's life. */
    public static void register() {
        ControlSocket.register(NAME, new RecordVerb());
    }

    @Override
    public List<String> handle(List<String> words) {
        if (words.size() == 2 && words.getFirst().equals("stop")) {
            Recorder.stop(Path.of(words.get(1)));
            return List.of();
        }
        if (words.size() != 5 || !words.getFirst().equals("start")) {
            throw new FloeException(
                    "The process does not understand this request to record. Use the tools of its own release.");
        }
        Duration duration = Duration.ofMillis(Long.parseLong(words.get(4)));
        Path file = Recorder.start(
                Path.of(words.get(1)), Profile.valueOf(words.get(2)), Long.parseLong(words.get(3)), duration);
        return List.of(file.toString());
    }
}
