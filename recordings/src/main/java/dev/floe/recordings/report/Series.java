package dev.floe.recordings.report;

import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.SavedEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The samples of one pool or cache, thinned evenly to a bounded number. The newest always stays. */
final class Series {
    private static final int MAX_COUNT = 256;

    private final List<Event> samples = new ArrayList<>();
    private Event newest;
    private long seen;
    private long stride = 1;

    Series(Event first) {
        newest = SavedEvent.copyOf(first);
    }

    void add(Event event) {
        Event sample = SavedEvent.copyOf(event);
        if (sample.start() >= newest.start()) newest = sample;
        if (seen++ % stride == 0) samples.add(sample);
        if (samples.size() == MAX_COUNT) {
            for (int i = 0; i < MAX_COUNT / 2; i++) samples.set(i, samples.get(2 * i));
            samples.subList(MAX_COUNT / 2, MAX_COUNT).clear();
            stride *= 2;
        }
    }

    Event newest() {
        return newest;
    }

    Stream<Event> inOrder() {
        return Stream.concat(samples.stream(), Stream.of(newest))
                .distinct()
                .sorted(Comparator.comparingLong(Event::start));
    }
}
