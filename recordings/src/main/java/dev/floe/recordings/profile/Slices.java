package dev.floe.recordings.profile;

import dev.floe.recordings.report.Phrases;
import java.util.List;
import java.util.stream.IntStream;

/** A rank's time in MPI in each of at most 128 equal slices of the run. */
final class Slices {
    private static final int COUNT = 128;

    private final long[] busy = new long[COUNT];
    private final long width;

    Slices(long runNanos) {
        width = widthFor(runNanos);
    }

    static long widthFor(long runNanos) {
        return runNanos / COUNT + 1;
    }

    /** Spreads {@code nanos} evenly over a span. */
    void add(long from, long to, long nanos) {
        double density = Phrases.share(nanos, to - from);
        for (int i = slice(from); i <= slice(to); i++) busy[i] += Math.round(density * (double) overlap(i, from, to));
    }

    private int slice(long time) {
        return Math.clamp(time / width, 0, COUNT - 1);
    }

    private long overlap(int slice, long from, long to) {
        return Math.max(0, Math.min(to, (slice + 1) * width) - Math.max(from, slice * width));
    }

    /** The shares of a rank whose log spans this time. */
    List<Integer> percents(long from, long to) {
        return IntStream.rangeClosed(0, slice(to))
                .mapToObj(i -> Math.clamp(Math.round(100 * Phrases.share(busy[i], overlap(i, from, to))), 0, 100))
                .toList();
    }
}
