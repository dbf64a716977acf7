package dev.floe.recordings.report;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts values that are not negative, in fixed memory. A percentile is at most 3% low. */
public final class Histogram {
    private static final int FINE_BITS = 5;

    private final long[] counts = new long[Long.SIZE << FINE_BITS];
    private long count;
    private long sum;
    private long min = Long.MAX_VALUE;
    private long max;

    public void add(long given) {
        long value = Math.max(0, given);
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(value) - FINE_BITS - 1);
        counts[(shift << FINE_BITS) + (int) (value >>> shift)]++;
        count++;
        sum += value;
        min = Math.min(min, value);
        max = Math.max(max, value);
    }

    void addAll(Histogram other) {
        Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
        count += other.count;
        sum += other.sum;
        min = Math.min(min, other.min);
        max = Math.max(max, other.max);
    }

    private static long lowest(int index) {
        int shift = Math.max(0, (index >> FINE_BITS) - 1);
        return (long) (index - (shift << FINE_BITS)) << shift;
    }

    private long percentile(double fraction) {
        long seen = 0;
        for (int i = 0; i < counts.length && count > 0; i++) {
            seen += counts[i];
            if ((double) seen >= fraction * (double) count) return Math.clamp(lowest(i), min, max);
        }
        return 0;
    }

    public Report.Distribution summary() {
        Map<Long, Long> byPowerOfTwo = new TreeMap<>();
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) byPowerOfTwo.merge(Long.highestOneBit(lowest(i)), counts[i], Long::sum);
        }
        List<Report.Bucket> buckets = byPowerOfTwo.entrySet().stream()
                .map(entry -> new Report.Bucket(entry.getKey(), entry.getValue()))
                .toList();
        return new Report.Distribution(count, sum, Math.min(min, max), percentile(0.5), percentile(0.99), max, buckets);
    }
}
