package dev.floe.recordings.report;

import dev.floe.engine.text.Text;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Shares and sets of ranks, in words that stay short for a job of any size. */
public final class Phrases {
    private static final int MAX_RANGES_LENGTH = 24;

    private Phrases() {}

    /** Gives {@code 41%}, {@code 2.5%} or {@code <0.1%}. */
    public static String percent(double share) {
        if (share <= 0) return "0%";
        if (share < 0.001) return "<0.1%";
        return String.format(Locale.ROOT, share < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * share);
    }

    public static String percent(long part, long whole) {
        return percent(share(part, whole));
    }

    public static double share(long part, long whole) {
        return whole <= 0 ? 0 : (double) part / (double) whole;
    }

    /** Gives {@code 0-6}, or {@code 0,2,4,... (500 in all)}. */
    public static String ranges(Collection<Integer> ranks) {
        String all = Text.ranges(ranks);
        if (all.length() <= MAX_RANGES_LENGTH) return all;
        return all.substring(0, all.lastIndexOf(',', MAX_RANGES_LENGTH - 4)) + ",... (" + ranks.size() + " in all)";
    }

    public static String ranks(Collection<Integer> ranks) {
        return (ranks.size() == 1 ? "rank " : "ranks ") + ranges(ranks);
    }

    /** Gives {@code 41%}, or {@code 20% to 60%} where the shares differ much. */
    public static String percents(DoubleStream shares) {
        DoubleSummaryStatistics all = shares.map(share -> Math.min(1, share)).summaryStatistics();
        return all.getMax() > 1.5 * all.getMin() + 0.01
                ? percent(all.getMin()) + " to " + percent(all.getMax())
                : percent(all.getAverage());
    }

    /** Gives {@code 16 waits of 100 ms on average}. */
    public static String average(long count, String noun, long nanos) {
        return Text.count(count, noun) + " of " + Text.duration(Math.max(1, nanos / count))
                + (count > 1 ? " on average" : "");
    }

    /** A time on the job's clock. */
    public static String when(long nanos) {
        if (nanos == 0) return "at the start";
        return nanos < 0 ? "since " + Text.duration(-nanos) + " before the recording" : "at " + Text.duration(nanos);
    }
}
