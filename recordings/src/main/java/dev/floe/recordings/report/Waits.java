package dev.floe.recordings.report;

import dev.floe.recordings.event.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One process's longest waits. */
final class Waits {
    private static final int NEARBY = 32;

    private final int most;
    private final PriorityQueue<Waiting> longest = new PriorityQueue<>(Comparator.comparingLong(Waiting::nanos));
    private final Map<String, Long> lastEndByThread = new HashMap<>();
    private final Map<String, Waiting> lastStallByThread = new HashMap<>();
    private final NavigableMap<Long, List<Waiting>> byStart = new TreeMap<>();
    private long dropped;

    Waits(int most) {
        this.most = most;
    }

    void addWait(Event event) {
        lastEndByThread.merge(event.threadKey(), event.end(), Math::max);
        if (longest.size() == most) {
            dropped++;
            if (event.end() - event.start() <= longest.element().nanos()) return;
            longest.remove();
        }
        longest.add(Waiting.of(event));
    }

    void addStall(Event event) {
        lastStallByThread.merge(
                event.threadKey(), Waiting.unfinished(event), (one, other) -> one.end() > other.end() ? one : other);
    }

    /** Called after the last event. */
    void finish() {
        lastStallByThread.forEach((thread, stall) -> {
            if (stall.end() > lastEndByThread.getOrDefault(thread, 0L)) longest.add(stall);
        });
        for (Waiting wait : longest)
            byStart.computeIfAbsent(wait.start(), _ -> new ArrayList<>(1)).add(wait);
    }

    Collection<Waiting> all() {
        return longest;
    }

    /** How many shorter ones were forgotten. */
    long dropped() {
        return dropped;
    }

    /** A few waits that began before a time, the latest first. */
    Stream<Waiting> justBefore(long time) {
        List<Waiting> found = new ArrayList<>();
        for (List<Waiting> waits : byStart.headMap(time, false).descendingMap().values()) {
            found.addAll(waits);
            if (found.size() >= NEARBY) break;
        }
        return found.stream();
    }
}
