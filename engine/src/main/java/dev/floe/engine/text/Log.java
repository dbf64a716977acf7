package dev.floe.engine.text;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The engine's few messages to standard error. */
public final class Log {
    private static final Set<String> SAID = ConcurrentHashMap.newKeySet();
    private static volatile String prefix = "floe: ";

    private Log() {}

    /** Names the rank in every later message. */
    public static void setRank(int rank) {
        prefix = "floe: rank " + rank + ": ";
    }

    public static void warn(String message) {
        System.err.println(prefix + Text.printableLines(message));
    }

    /** Warns the first time that this process meets the topic. */
    public static void warnOnce(String topic, String message) {
        if (SAID.add(topic)) warn(message);
    }

    /** The same, with the stack and the causes of what was thrown. */
    public static void warnOnce(String topic, String message, Throwable thrown) {
        if (!SAID.add(topic)) return;
        StringWriter stack = new StringWriter();
        thrown.printStackTrace(new PrintWriter(stack));
        warn(message + "\n" + stack.toString().replace("\t", "    ").stripTrailing());
    }
}
