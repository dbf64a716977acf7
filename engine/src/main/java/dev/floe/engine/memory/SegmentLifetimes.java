package dev.floe.engine.memory;

import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Listeners;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Knows which memory's end the engine will see. An arena shows it through its scope. Memory with the global scope, as
 * from C code, has no such sign, and counts only while its owner has promised to report the unmap.
 */
public final class SegmentLifetimes {
    private static final MemorySegment.Scope GLOBAL = Arena.global().scope();
    private static final Listeners<Watcher> WATCHERS = new Listeners<>();
    // The start and end of each reported range. They neither overlap nor touch.
    private static final NavigableMap<Long, Long> REPORTED = new TreeMap<>();

    private static final AtomicLong ENDS = new AtomicLong();

    /** Holds something that must not outlive a range of memory. */
    public interface Watcher {
        /** Called before the range can be used for anything else. */
        void ended(long start, long end);
    }

    private SegmentLifetimes() {}

    /** Whether nothing in Java vouches for the segment's memory. */
    public static boolean isForeign(MemorySegment segment) {
        return segment.scope().equals(GLOBAL) && segment.isNative();
    }

    /** Changes whenever a range ends, after which nothing that was proved of an address before holds. */
    public static long epoch() {
        return ENDS.get();
    }

    public static boolean endIsVisible(MemorySegment segment) {
        return !isForeign(segment) || isReported(segment.address(), segment.address() + segment.byteSize());
    }

    public static Handle watch(Watcher watcher) {
        return WATCHERS.add(watcher);
    }

    public static synchronized void reportMap(long start, long end) {
        forget(start, end);
        Map.Entry<Long, Long> before = REPORTED.lowerEntry(start);
        Long further = REPORTED.remove(end);
        boolean extendsBefore = before != null && before.getValue() == start;
        REPORTED.put(
                extendsBefore ? before.getKey() : Long.valueOf(start), further != null ? further : Long.valueOf(end));
    }

    public static void end(long start, long end) {
        ENDS.incrementAndGet();
        forget(start, end);
        for (Watcher watcher : WATCHERS) watcher.ended(start, end);
    }

    private static synchronized boolean isReported(long start, long end) {
        Map.Entry<Long, Long> range = REPORTED.floorEntry(start);
        return range != null && range.getValue() >= end;
    }

    private static synchronized void forget(long start, long end) {
        if (start == end) return;
        Map.Entry<Long, Long> last = REPORTED.lowerEntry(end);
        if (last != null && last.getValue() > end) REPORTED.put(end, last.getValue());
        Map.Entry<Long, Long> first = REPORTED.lowerEntry(start);
        if (first != null && first.getValue() > start) REPORTED.put(first.getKey(), start);
        REPORTED.subMap(start, end).clear();
    }
}
