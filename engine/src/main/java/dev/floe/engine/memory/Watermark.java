package dev.floe.engine.memory;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One observer's peak of a pool's use or an account's bytes. It starts at 0, and starting it again changes neither the
 * state file nor what other observers see. Thread-safe, and needs no close.
 */
public final class Watermark {
    /** What the pools or the account of one name report to. */
    public static final class Source {
        private static final Map<String, Source> BY_NAME = new ConcurrentHashMap<>();

        private final Set<Watermark> marks = Collections.newSetFromMap(new WeakHashMap<>());
        // Up to here a level changes no mark, so that a report seldom takes the lock.
        private volatile long lowestPeak = Long.MAX_VALUE;

        public static Source ofPool(String name) {
            return BY_NAME.computeIfAbsent("pool " + name, _ -> new Source());
        }

        static Source ofAccount(String name) {
            return BY_NAME.computeIfAbsent("account " + name, _ -> new Source());
        }

        public void report(long level) {
            if (level > lowestPeak) raise(level);
        }

        private synchronized void raise(long level) {
            long lowest = Long.MAX_VALUE;
            for (Watermark mark : marks) {
                mark.peak = Math.max(mark.peak, level);
                lowest = Math.min(lowest, mark.peak);
            }
            lowestPeak = lowest;
        }

        private synchronized long restart(Watermark mark) {
            long before = mark.peak;
            mark.peak = 0;
            marks.add(mark);
            lowestPeak = 0;
            return before;
        }
    }

    private final Source source;
    private volatile long peak;

    private Watermark(Source source) {
        this.source = source;
    }

    /** Follows the elements in use of whichever pool of this name has the most. */
    public static Watermark ofPool(String name) {
        return new Watermark(Source.ofPool(name));
    }

    public static Watermark ofAccount(String name) {
        return new Watermark(Source.ofAccount(name));
    }

    /** The highest level that was risen to since the last {@link #restart}. */
    public long peak() {
        return peak;
    }

    /** Begins to follow the level, or begins again, and gives the peak until now. */
    public long restart() {
        return source.restart(this);
    }
}
