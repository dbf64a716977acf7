package dev.floe.probes.model;

import java.util.Arrays;

/** The last values of a figure, one for each reading. A figure that never changes takes no more room than one value. */
public final class Series {
    public static final int KEPT = 256;
    public static final Series EMPTY = new Series(new double[0], 0);

    // The first of these also stands for all earlier readings.
    private final double[] latest;
    private final int length;

    private Series(double[] latest, int length) {
        this.latest = latest;
        this.length = length;
    }

    public Series plus(double value) {
        int longer = Math.min(KEPT, length + 1);
        if (latest.length == 1 && latest[0] == value) return new Series(latest, longer);
        int dropped = latest.length == KEPT ? 1 : 0;
        double[] values = Arrays.copyOfRange(latest, dropped, latest.length + 1);
        values[values.length - 1] = value;
        return new Series(values, longer);
    }

    public int length() {
        return length;
    }

    /** The value so many readings before the last; the oldest if there are fewer, and 0 if there is none. */
    public double before(int readings) {
        return length == 0 ? 0 : latest[Math.max(0, latest.length - 1 - readings)];
    }

    public double last() {
        return before(0);
    }

    public double first() {
        return before(KEPT);
    }

    /** The oldest first. */
    public double[] values() {
        double[] values = new double[length];
        Arrays.setAll(values, i -> before(length - 1 - i));
        return values;
    }
}
