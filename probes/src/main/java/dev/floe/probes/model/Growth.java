package dev.floe.probes.model;

import java.util.OptionalLong;

/**
 * How a figure has changed over the last readings.
 *
 * @param steady whether it rose in most of them and fell in none, so that it may be expected to go on
 */
public record Growth(double change, long millis, boolean steady) {
    private static final int READINGS = 10;
    private static final int FEWEST_RISES = 3;

    /** The times are those of the readings, and go back at least as far as the figure. */
    static Growth of(Series figure, Series times) {
        int span = Math.clamp(figure.length() - 1L, 0, READINGS);
        int rises = 0;
        boolean fell = false;
        for (int i = 0; i <= span; i++) {
            if (figure.before(i) < 0) return new Growth(0, 0, false);
            if (i < span && figure.before(i) > figure.before(i + 1)) rises++;
            fell |= i < span && figure.before(i) < figure.before(i + 1);
        }
        return new Growth(
                figure.last() - figure.before(span),
                (long) (times.last() - times.before(span)),
                !fell && rises >= Math.max(FEWEST_RISES, span / 2));
    }

    /** False until the figure has been read twice. */
    public boolean isKnown() {
        return millis > 0;
    }

    public double perSecond() {
        return isKnown() ? change * 1000 / millis : 0;
    }

    /** In how many milliseconds it will have grown by so much more, if it grows steadily. */
    public OptionalLong millisToGrowBy(double amount) {
        return steady && isKnown() && amount > 0
                ? OptionalLong.of((long) (amount / change * millis))
                : OptionalLong.empty();
    }
}
