package dev.floe.engine.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Profile;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.fault.report.ThreadDump;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What the tools may ask of a process. */
public final class Verbs implements ControlSocket.Handler {
    /** Takes a variable's name and new value. Replies with its proper name, its previous value and its value. */
    public static final String SET = "set";
    /** Replies with every thread's stack. */
    public static final String STACKS = "stacks";
    /** Takes {@code start FOLDER PROFILE BYTES MILLISECONDS}, which replies with the file, or {@code stop FILE}. */
    public static final String RECORD = "record";

    @Override
    public List<String> handle(String verb, List<String> arguments) {
        return switch (verb) {
            case SET -> set(arguments);
            case STACKS -> List.of(ThreadDump.format(Thread.getAllStackTraces()));
            case RECORD -> record(arguments);
            default -> throw new FloeException("The process does not serve '" + verb + "', only record, set, stacks.");
        };
    }

    private static List<String> set(List<String> arguments) {
        if (arguments.size() != 2) throw new FloeException("'set' takes a name and a value.");
        Resolved before = Registry.global().get(arguments.get(0));
        Resolved after = Registry.global().set(before.name(), arguments.get(1), Source.RUNTIME);
        return List.of(after.name(), before.text(), after.text());
    }

    private static List<String> record(List<String> words) {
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
