package dev.floe.recordings.profile;

import dev.floe.engine.text.Text;
import java.util.Collection;
import java.util.Locale;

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
}
