package dev.floe.engine.state;

import dev.floe.engine.text.Text;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Names and ids of jobs. An id is 16 hex digits that tell runs apart; it is no secret. */
public final class JobIdentity {
    private static final String SOURCE_LAUNCHER = ".SourceLauncher ";

    private JobIdentity() {}

    public static String newId() {
        long process = ProcessHandle.current().pid() << 40;
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ process);
    }

    /** The id of a job that another launcher knows by a key of its own. */
    public static String idOf(String key) {
        UUID digest = UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits(digest.getMostSignificantBits());
    }

    /** What the launcher calls this process's job, or else the name of its program. */
    public static String name() {
        String given = System.getProperty(ProcessRow.NAME_PROPERTY, "");
        if (!given.isBlank()) return given;
        return nameOfCommand(System.getProperty("sun.java.command", ""), System.getProperty("java.class.path", ""));
    }

    /** Finds the program in a JVM's command, where a path may hold spaces and arguments follow it. */
    static String nameOfCommand(String command, String classPath) {
        if (classPath.endsWith(".jar") && command.startsWith(classPath)) return nameOf(classPath);
        int launcher = command.indexOf(SOURCE_LAUNCHER);
        String program = launcher < 0 ? command : command.substring(launcher + SOURCE_LAUNCHER.length());
        int end = launcher >= 0 && program.contains(".java") ? program.indexOf(".java") : program.indexOf(' ');
        return nameOf(end < 0 ? program : program.substring(0, end));
    }

    /** Gives {@code App} for {@code com.example.App}, {@code src/App.java} and {@code lib/App.jar}. */
    public static String nameOf(String program) {
        String file = Text.fileName(program);
        int dot = file.lastIndexOf('.');
        String name =
                file.endsWith(".jar") || file.endsWith(".java") ? file.substring(0, dot) : file.substring(dot + 1);
        // A colon would read as JOB:RANK.
        return name.isBlank() ? "java" : name.replace(':', '-');
    }
}
