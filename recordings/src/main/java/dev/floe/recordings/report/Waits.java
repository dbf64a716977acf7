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
    private long droppedNanos;

    Waits(int most) {
        this.most = most;
    }

    void addWait(Event event) {
        lastEndByThread.merge(event.threadKey(), event.end(), Math::max);
        if (longest.size() == most) {
            dropped++;
            droppedNanos +=
                    Math.min(event.end() - event.start(), longest.element().nanos());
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
        lastStallByThread
                .entrySet()
                .removeIf(stall -> stall.getValue().end() <= lastEndByThread.getOrDefault(stall.getKey(), 0L));
        longest.addAll(lastStallByThread.values());
        lastStallByThread.keySet().forEach(thread -> lastEndByThread.putIfAbsent(thread, 0L));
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

    long droppedNanos() {
        return droppedNanos;
    }

    /** Whether this is the last that is known of a wait. */
    boolean endsWith(Event stall) {
        Waiting last = lastStallByThread.get(stall.threadKey());
        return last != null && last.end() == stall.start();
    }

    /** Then one thread may have worked while another waited. */
    boolean hasSeveralThreads() {
        return lastEndByThread.size() > 1;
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
