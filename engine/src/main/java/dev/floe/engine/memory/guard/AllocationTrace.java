package dev.floe.engine.memory.guard;

import dev.floe.engine.os.CallSite;
import java.util.Arrays;
import java.util.List;

/**
 * Who did something to a piece of memory.
 *
 * @param site the user's line, or empty
 * @param stack empty unless the guard is paranoid
 */
public record AllocationTrace(String thread, String site, List<StackTraceElement> stack) {
    public static final AllocationTrace UNKNOWN = new AllocationTrace("", "", List.of());
    private static final int MAX_FRAMES = 16;

    public static AllocationTrace capture(GuardMode guard) {
        List<StackTraceElement> stack = List.of();
        if (guard == GuardMode.PARANOID) {
            StackTraceElement[] frames = new Throwable().getStackTrace();
            stack = List.of(Arrays.copyOfRange(frames, 1, Math.min(frames.length, 1 + MAX_FRAMES)));
        }
        return new AllocationTrace(
                Thread.currentThread().getName(), CallSite.capture().location(), stack);
    }

    /** Gives a new line of a report, such as {@code element 3 was acquired by thread 'main' at App.main(App.java:9)}. */
    public String line(String event) {
        if (thread.isEmpty() && site.isEmpty()) return "\n  Set memory_guard=paranoid to see where " + event + ".";
        StringBuilder text = new StringBuilder("\n  " + event + " by thread '" + thread + "'");
        if (!site.isEmpty()) text.append(" at ").append(site);
        for (StackTraceElement frame : stack) text.append("\n      at ").append(frame);
        return text.toString();
    }
}
