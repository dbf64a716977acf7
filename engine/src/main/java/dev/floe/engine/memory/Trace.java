package dev.floe.engine.memory;

import dev.floe.engine.os.CallSite;
import java.util.Arrays;
import java.util.List;

/**
 * Who did something to a piece of memory.
 *
 * @param site the user's line, or empty
 * @param stack empty unless the guard is paranoid
 */
record Trace(String thread, String site, List<StackTraceElement> stack) {
    static final Trace UNKNOWN = new Trace("", "", List.of());
    private static final int MOST_FRAMES = 16;

    static Trace capture(Guard guard) {
        List<StackTraceElement> stack = List.of();
        if (guard == Guard.PARANOID) {
            StackTraceElement[] frames = new Throwable().getStackTrace();
            stack = List.of(Arrays.copyOfRange(frames, 1, Math.min(frames.length, 1 + MOST_FRAMES)));
        }
        return new Trace(Thread.currentThread().getName(), CallSite.capture().location(), stack);
    }

    /** Gives a new line of a report, such as {@code element 3 was acquired by thread 'main' at App.main(App.java:9)}. */
    String line(String event) {
        if (thread.isEmpty() && site.isEmpty()) return "\n  Set memory_guard=paranoid to see where " + event + ".";
        StringBuilder text = new StringBuilder("\n  " + event + " by thread '" + thread + "'");
        if (!site.isEmpty()) text.append(" at ").append(site);
        for (StackTraceElement frame : stack) text.append("\n      at ").append(frame);
        return text.toString();
    }
}
