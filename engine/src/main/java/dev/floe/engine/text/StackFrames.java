package dev.floe.engine.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Stack frames as reports show them. */
public final class StackFrames {
    private static final String HANDLER_PACKAGE = "dev.floe.engine.fault.";
    private static final List<String> JDK_PACKAGES = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");
    private static final int MAX_CYCLE = 64;
    private static final int FEWEST_REPEATS = 3;

    private StackFrames() {}

    /** Gives {@code App.main(App.java:12)}, without the loader and module. */
    public static String describe(StackTraceElement frame) {
        String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        String place = frame.getLineNumber() > 0 ? file + ":" + frame.getLineNumber() : file;
        return frame.getClassName() + "." + frame.getMethodName() + "("
                + (frame.isNativeMethod() ? "Native Method" : place) + ")";
    }

    /** Reads what {@link #describe} wrote; null for a frame that has no line. */
    public static @Nullable StackTraceElement parse(String frame) {
        // No constant, since ranks load this class and never parse.
        Matcher parts = Pattern.compile("(\\S+)\\.([^.\\s(]+)\\(([^:()]+):(\\d{1,9})\\)")
                .matcher(frame);
        if (!parts.matches()) return null;
        return new StackTraceElement(parts.group(1), parts.group(2), parts.group(3), Integer.parseInt(parts.group(4)));
    }

    /** Tells whether a class name, or a described frame, is the JDK's. */
    public static boolean isJdks(String name) {
        for (String prefix : JDK_PACKAGES) {
            if (name.startsWith(prefix)) return true;
        }
        return false;
    }

    /** Tells whether a class name, or a described frame, is the engine's. */
    public static boolean isEngines(String name) {
        return name.startsWith("dev.floe.engine.");
    }

    public static boolean isUsers(StackTraceElement frame) {
        return !isJdks(frame.getClassName()) && !isEngines(frame.getClassName());
    }

    public static boolean isHandlers(StackTraceElement frame) {
        return frame.getClassName().startsWith(HANDLER_PACKAGE);
    }

    /** Drops the fault handler's frames, and whatever they called. */
    public static List<StackTraceElement> belowHandler(StackTraceElement[] stack) {
        int start = 0;
        for (int i = 0; i < stack.length && !isUsers(stack[i]); i++) {
            if (isHandlers(stack[i])) start = i + 1;
        }
        return List.of(stack).subList(start, stack.length);
    }

    /** Replaces each recursion by one cycle and a line that counts it. */
    public static List<String> fold(List<String> frames) {
        List<String> folded = new ArrayList<>();
        int at = 0;
        while (at < frames.size()) {
            int length = cycleLength(frames, at);
            int repeats = length == 0 ? 1 : repeats(frames, at, length);
            folded.addAll(frames.subList(at, at + Math.max(1, length)));
            if (length > 0) {
                folded.add("... the " + (length == 1 ? "frame above occurs " : length + " frames above occur ")
                        + repeats + " times");
            }
            at += Math.max(1, length) * repeats;
        }
        return folded;
    }

    // The cycle that covers most wins, so that a small recursion inside a large one does not hide it.
    private static int cycleLength(List<String> frames, int at) {
        int best = 0;
        int mostCovered = 0;
        for (int length = 1; length <= MAX_CYCLE; length++) {
            int repeats = repeats(frames, at, length);
            if (repeats >= FEWEST_REPEATS && repeats * length > mostCovered) {
                best = length;
                mostCovered = repeats * length;
            }
        }
        return best;
    }

    private static int repeats(List<String> frames, int at, int length) {
        int end = at + length;
        while (end < frames.size() && frames.get(end).equals(frames.get(end - length))) end++;
        return (end - at) / length;
    }
}
