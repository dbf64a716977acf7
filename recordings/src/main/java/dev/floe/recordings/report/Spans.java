package dev.floe.recordings.report;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Stretches of time, merged where they overlap. Past a limit the shorter half is forgotten. */
final class Spans {
    private static final int MAX_COUNT = 100_000;

    record Span(long start, long end) {
        long nanos() {
            return end - start;
        }
    }

    private final NavigableMap<Long, Long> endByStart = new TreeMap<>();

    void add(long start, long end) {
        if (end <= start) return;
        long from = start;
        long to = end;
        for (Map.Entry<Long, Long> other = endByStart.floorEntry(to);
                other != null && other.getValue() >= from;
                other = endByStart.floorEntry(to)) {
            from = Math.min(from, other.getKey());
            to = Math.max(to, other.getValue());
            endByStart.remove(other.getKey());
        }
        endByStart.put(from, to);
        if (endByStart.size() > MAX_COUNT) {
            all().sorted(Comparator.comparingLong(Span::nanos))
                    .limit(MAX_COUNT / 2)
                    .toList()
                    .forEach(span -> endByStart.remove(span.start()));
        }
    }

    /** How much of the time from {@code start} to {@code end} is covered. */
    long within(long start, long end) {
        long covered = 0;
        for (Map.Entry<Long, Long> span :
                endByStart.headMap(end, false).descendingMap().entrySet()) {
            if (span.getValue() <= start) break;
            covered += Math.min(end, span.getValue()) - Math.max(start, span.getKey());
        }
        return covered;
    }

    Stream<Span> all() {
        return endByStart.entrySet().stream().map(entry -> new Span(entry.getKey(), entry.getValue()));
    }
}
