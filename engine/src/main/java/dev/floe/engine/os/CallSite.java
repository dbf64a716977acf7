package dev.floe.engine.os;

import java.util.Iterator;

/**
 * Where the user's code called into the engine. Capturing it costs microseconds, so hot paths do not.
 *
 * @param call the engine method that was called, such as {@code receive}
 * @param location such as {@code App.main(App.java:12)}; empty on a thread that runs only the engine
 */
public record CallSite(String call, String location) {
    public static CallSite capture() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> {
                    String call = "";
                    for (Iterator<StackWalker.StackFrame> each = frames.iterator(); each.hasNext(); ) {
                        StackWalker.StackFrame frame = each.next();
                        Class<?> type = frame.getDeclaringClass();
                        if (isEngines(type)) {
                            call = frame.getMethodName();
                        } else if (type.getClassLoader() != null) {
                            return new CallSite(
                                    call,
                                    type.getName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                                            + frame.getLineNumber() + ")");
                        }
                    }
                    return new CallSite(call, "");
                });
    }

    private static boolean isEngines(Class<?> type) {
        return type.getName().startsWith("dev.floe.engine.")
                && type.getProtectionDomain().equals(CallSite.class.getProtectionDomain());
    }
}
