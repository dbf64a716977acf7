package dev.floe.recordings.profile;

import dev.floe.probes.calls.CallSite;
import dev.floe.recordings.report.Phrases;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's latest waits and its latest times outside MPI, which tell why it came late to a call. */
final class History {
    private static final int MAX_KEPT = 64;
    private static final long MIN_GAP_NANOS = 10_000;

    /** A time outside MPI. One that {@code polls} was broken only by polls that found nothing. */
    record Gap(long from, long to, @Nullable CallSite after, CallSite before, boolean polls) {}

    /** A part of a wait, with the rank at which its delay began, and that rank's time outside MPI if it is known. */
    record Delay(int rank, long nanos, @Nullable Gap gap) {}

    private record Waited(long from, long to, List<Delay> delays) {}

    private final ArrayDeque<Gap> gaps = new ArrayDeque<>();
    private final ArrayDeque<Waited> waits = new ArrayDeque<>();

    /** When the last member came to the rank's latest collective that needs all. */
    long syncedAt;

    static long overlap(long from, long to, long otherFrom, long otherTo) {
        return Math.max(0, Math.min(to, otherTo) - Math.max(from, otherFrom));
    }

    void add(Gap gap) {
        if (gap.to - gap.from < MIN_GAP_NANOS) return;
        if (gaps.size() == MAX_KEPT) gaps.removeLast();
        gaps.addFirst(gap);
    }

    void addWait(long from, long to, List<Delay> delays) {
        if (waits.size() == MAX_KEPT) waits.removeLast();
        waits.addFirst(new Waited(from, to, delays));
    }

    /** The gap that takes up most of a span, among those that end within it. */
    @Nullable
    Gap longestGap(long from, long to) {
        Gap longest = null;
        long most = 0;
        for (Gap gap : gaps) {
            if (gap.to <= from) break;
            long length = overlap(gap.from, gap.to, from, to);
            if (gap.to <= to && length > most) {
                longest = gap;
                most = length;
            }
        }
        return longest;
    }

    /** The waiting within a span. */
    List<Delay> delays(long from, long to) {
        List<Delay> found = new ArrayList<>(0);
        for (Waited wait : waits) {
            if (wait.to <= from) break;
            double part = Phrases.share(overlap(wait.from, wait.to, from, to), wait.to - wait.from);
            if (part == 0) continue;
            for (Delay delay : wait.delays)
                found.add(new Delay(delay.rank, (long) (part * (double) delay.nanos), delay.gap));
        }
        return found;
    }
}
