package dev.floe.recordings.report;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The number and the length of the waits of each cause. */
public final class CauseTotals {
    private final long[] counts = new long[Cause.values().length];
    private final long[] nanos = new long[counts.length];

    public void add(Cause cause, long waits, long length) {
        counts[cause.ordinal()] += waits;
        nanos[cause.ordinal()] += length;
    }

    public List<Report.CauseTotal> largestFirst() {
        return Stream.of(Cause.values())
                .map(cause -> new Report.CauseTotal(cause.label(), counts[cause.ordinal()], nanos[cause.ordinal()]))
                .filter(total -> total.waits() > 0)
                .sorted(Comparator.comparingLong(Report.CauseTotal::nanos).reversed())
                .toList();
    }
}
