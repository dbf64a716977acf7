package dev.floe.recordings.report;

import dev.floe.recordings.event.Event;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** When one process's Java threads stood still, by its own clock. */
final class Pauses {
    /** The part of some stretch of time in which the process was paused, and what mostly paused it. */
    record Overlap(Cause cause, long nanos) {}

    long gcCount;
    long gcNanos;
    private final Spans gc = new Spans();
    private final Spans frozen = new Spans();
    private final Spans any = new Spans();
    private final Map<Long, Boolean> freezeChanges = new TreeMap<>();

    void add(Event event) {
        switch (event.name()) {
            case "GCPhasePause" -> {
                gc.add(event.start(), event.end());
                any.add(event.start(), event.end());
                gcCount++;
                gcNanos += event.end() - event.start();
            }
            case "Freeze" -> freezeChanges.put(event.start(), event.number("frozen") != 0);
            default -> {
                if (event.name().equals("SafepointBegin") || event.number("safepoint") != 0)
                    any.add(event.start(), event.end());
            }
        }
    }

    /** Called after the last event, with its time. */
    void finish(long last) {
        long since = 0;
        freezeChanges.putIfAbsent(last, false);
        for (Map.Entry<Long, Boolean> change : freezeChanges.entrySet()) {
            if (since != 0) {
                frozen.add(since, change.getKey());
                any.add(since, change.getKey());
            }
            since = change.getValue() ? change.getKey() : 0;
        }
    }

    // A collection runs inside a safepoint, so a safepoint is named only where no collection explains it.
    Overlap within(long start, long end) {
        long paused = any.within(start, end);
        long freeze = frozen.within(start, end);
        if (2 * freeze > paused) return new Overlap(Cause.FREEZE, freeze);
        long collecting = gc.within(start, end);
        return 2 * collecting > paused ? new Overlap(Cause.GC_PAUSE, paused) : new Overlap(Cause.SAFEPOINT, paused);
    }

    Stream<Spans.Span> all() {
        return any.all();
    }
}
