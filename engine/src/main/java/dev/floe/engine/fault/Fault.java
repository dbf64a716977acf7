package dev.floe.engine.fault;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.schema.FaultSchema.Kind;
import dev.floe.engine.text.StackFrames;
import java.util.List;

/**
 * One fault in Java code.
 *
 * @param cause such as {@code uncaught java.lang.IllegalStateException: no data}
 * @param frames innermost first, without the handler's own
 */
public record Fault(Kind kind, String cause, Throwable throwable, List<StackTraceElement> frames) {
    /** The engine's line that made a failed request's exception is the same for all of them, and tells nothing. */
    List<StackTraceElement> framesWorthReading() {
        return throwable instanceof RequestException
                ? frames.stream()
                        .dropWhile(frame -> !StackFrames.isUsers(frame))
                        .toList()
                : frames;
    }

    /** The frame that a debugger should show: the check that failed, or else the call in the user's code. */
    String failingFrame() {
        for (StackTraceElement frame : frames) {
            if (kind == Kind.VIOLATION || StackFrames.isUsers(frame)) return StackFrames.describe(frame);
        }
        return frames.isEmpty() ? "" : StackFrames.describe(frames.getFirst());
    }
}
