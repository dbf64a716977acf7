package dev.floe.engine.text;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The engine's few messages, to standard error or to the logger of a program that Floe is a guest in. */
public final class Log {
    private static final Set<String> SAID = ConcurrentHashMap.newKeySet();
    private static volatile String prefix = "floe: ";

    private static volatile System.@Nullable Logger logger;

    private Log() {}

    /** Names the rank in every later message. */
    public static void setRank(int rank) {
        prefix = "floe: rank " + rank + ": ";
    }

    public static void useLogger(boolean uses) {
        logger = uses ? System.getLogger("dev.floe") : null;
    }

    public static void warn(String message) {
        System.Logger own = logger;
        if (own != null) own.log(System.Logger.Level.WARNING, Text.printableLines(message));
        else System.err.println(prefix + Text.printableLines(message));
    }

    /** Warns the first time that this process meets the topic. */
    public static void warnOnce(String topic, String message) {
        if (SAID.add(topic)) warn(message);
    }

    /** The same, with the stack and the causes of what was thrown. */
    public static void warnOnce(String topic, String message, Throwable thrown) {
        if (!SAID.add(topic)) return;
        System.Logger own = logger;
        if (own != null) {
            own.log(System.Logger.Level.WARNING, Text.printableLines(message), thrown);
            return;
        }
        StringWriter stack = new StringWriter();
        thrown.printStackTrace(new PrintWriter(stack));
        warn(message + "\n" + stack.toString().replace("\t", "    ").stripTrailing());
    }
}
