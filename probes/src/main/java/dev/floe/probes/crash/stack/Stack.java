package dev.floe.probes.crash.stack;

import java.util.List;
import java.util.Optional;

/**
 * A stack, innermost call first.
 *
 * @param handlers how many frames at the top only report the crash
 * @param origin the place of the first frame below those and the languages' libraries
 */
public record Stack(Reporter format, List<Frame> frames, int handlers, int origin) {
    public static Stack of(Reporter format, List<Frame> frames) {
        return below(HandlerFrames.depth(format, frames), format, frames);
    }

    /** The same stack, with more known about its frames. Names may show more handlers, never fewer. */
    public Stack withNames(List<Frame> named) {
        return below(Math.max(handlers, HandlerFrames.depth(format, named)), format, named);
    }

    /** Whether the frame below the handlers was stopped where it stood, and did not call them. */
    public boolean wasInterrupted() {
        if (handlers == 0) return format != Reporter.MPICH;
        Frame above = frames.get(handlers - 1);
        return above.function() == null || HandlerFrames.isTrampoline(above);
    }

    private static Stack below(int handlers, Reporter format, List<Frame> frames) {
        int origin = handlers;
        while (origin < frames.size() && HandlerFrames.isRuntime(frames.get(origin))) origin++;
        return new Stack(format, List.copyOf(frames), handlers, origin);
    }

    /** The frames below the handlers; the whole stack if it holds nothing else. */
    public List<Frame> belowHandlers() {
        return handlers == frames.size() ? frames : frames.subList(handlers, frames.size());
    }

    /** The frames that tell this crash from another. Those of the languages' libraries vary from host to host. */
    public List<Frame> distinctive() {
        if (origin == frames.size()) return belowHandlers();
        return frames.stream()
                .skip(origin)
                .filter(frame -> !HandlerFrames.isRuntime(frame))
                .toList();
    }

    /** The first frame below the handlers and the languages' libraries, named or not. */
    public Optional<Frame> first() {
        return origin < frames.size() ? Optional.of(frames.get(origin)) : Optional.empty();
    }

    /** The first named function below the handlers and the languages' libraries. */
    public Optional<Frame> firstNamed() {
        return frames.stream()
                .skip(origin)
                .filter(frame -> frame.function() != null && !HandlerFrames.isRuntime(frame))
                .findFirst();
    }
}
