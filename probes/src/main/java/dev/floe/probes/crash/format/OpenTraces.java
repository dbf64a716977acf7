package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Stacks that may get more frames. Ranks print at once, so each frame has to find its own. */
final class OpenTraces {
    private static final int MAX_COUNT = 512;
    private static final int STALE_AFTER_LINES = 2000;
    // One process's libraries lie this close together; randomisation sets two processes much further apart.
    private static final long NEAR = 1L << 32;

    private final List<Trace> traces = new ArrayList<>();

    Trace open(Trace trace) {
        while (!traces.isEmpty()
                && (traces.size() >= MAX_COUNT || traces.getFirst().lastLine < trace.lastLine - STALE_AFTER_LINES)) {
            traces.removeFirst();
        }
        traces.add(trace);
        return trace;
    }

    void close(Trace trace) {
        traces.remove(trace);
    }

    /** Those that the hit's rank may be writing, the newest first. */
    List<Trace> matching(RuleMatch hit, Predicate<Trace> wanted) {
        List<Trace> found = new ArrayList<>();
        for (int i = traces.size() - 1; i >= 0; i--) {
            Trace trace = traces.get(i);
            if (wanted.test(trace) && PartialCrash.ranksAgree(trace.rank, hit.rank())) found.add(trace);
        }
        return found;
    }

    /** The stack that waits for a frame of this number. */
    Optional<Trace> expecting(Frame frame, RuleMatch hit) {
        List<Trace> candidates = matching(hit, trace -> trace.nextNumber() == frame.number());
        if (candidates.size() < 2) return candidates.stream().findFirst();
        // Ranks that print in step keep their order, so the one that has waited longest comes first.
        long since = hit.line() - 4L * candidates.size() - 8;
        List<Trace> recent =
                candidates.stream().filter(trace -> trace.lastLine >= since).toList();
        return likeliest(recent.isEmpty() ? candidates : recent.reversed(), frame);
    }

    /** The newest stack that the frame can continue after lost lines. */
    Optional<Trace> continuing(Frame frame, RuleMatch hit) {
        return matching(hit, trace -> frame.number() == Frame.UNKNOWN || trace.nextNumber() <= frame.number()).stream()
                .findFirst();
    }

    /** The first candidate, unless load addresses speak for another. */
    static Optional<Trace> likeliest(List<Trace> candidates, Frame frame) {
        if (candidates.size() < 2) return candidates.stream().findFirst();
        List<Trace> possible =
                candidates.stream().filter(trace -> !trace.contradicts(frame)).toList();
        return nearby(possible, frame)
                .or(() -> possible.stream().findFirst())
                .or(() -> Optional.of(candidates.getFirst()));
    }

    static Optional<Trace> nearby(List<Trace> candidates, Frame frame) {
        return candidates.stream()
                .filter(trace -> trace.distanceTo(frame) < NEAR)
                .findFirst();
    }
}
