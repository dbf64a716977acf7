package dev.floe.engine.os;

import dev.floe.engine.text.StackFrames;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where the user's code called into the engine. Capturing it costs microseconds, so hot paths do not.
 *
 * @param call the engine method that was called, such as {@code receive}
 * @param location such as {@code App.main(App.java:12)}; empty on a thread that runs only the engine
 * @param callers the next frames of the program, if they were asked for
 */
public record CallSite(String call, String location, List<String> callers) {
    private static final int MAX_CALLERS = 3;

    public static CallSite capture() {
        return capture(0);
    }

    public static CallSite captureWithCallers() {
        return capture(MAX_CALLERS);
    }

    private static CallSite capture(int callers) {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> {
                    String call = "";
                    List<String> own = new ArrayList<>();
                    for (Iterator<StackWalker.StackFrame> each = frames.iterator();
                            each.hasNext() && own.size() <= callers; ) {
                        StackWalker.StackFrame frame = each.next();
                        Class<?> type = frame.getDeclaringClass();
                        if (isEngines(type)) {
                            if (own.isEmpty()) call = frame.getMethodName();
                        } else if (!StackFrames.isJdks(type.getName())) {
                            own.add(StackFrames.describe(frame.toStackTraceElement()));
                        }
                    }
                    return of(call, own);
                });
    }

    /** From a stack that was taken earlier, which is cheaper while nobody reads it. */
    public static CallSite of(StackTraceElement[] stack) {
        return of(
                "",
                Stream.of(stack)
                        .filter(StackFrames::isUsers)
                        .limit(1 + MAX_CALLERS)
                        .map(StackFrames::describe)
                        .toList());
    }

    private static CallSite of(String call, List<String> frames) {
        return frames.isEmpty()
                ? new CallSite(call, "", List.of())
                : new CallSite(call, frames.getFirst(), List.copyOf(frames.subList(1, frames.size())));
    }

    /** Gives {@code Rpc.call(Rpc.java:9) < App.main(App.java:12)}. */
    public String withCallers() {
        return callers.isEmpty() ? location : location + " < " + String.join(" < ", callers);
    }

    private static boolean isEngines(Class<?> type) {
        return StackFrames.isEngines(type.getName())
                && type.getProtectionDomain().equals(CallSite.class.getProtectionDomain());
    }
}
