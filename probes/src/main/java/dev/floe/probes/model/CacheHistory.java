package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * A registration cache over the last readings.
 *
 * @param key tells it from the other caches of its process
 * @param hits in each second, as are the misses
 * @param peakBytes the most that the process has noted, or else that a reading has seen
 */
public record CacheHistory(
        Object key,
        CacheState cache,
        Series times,
        Series bytes,
        Series regions,
        Series hits,
        Series misses,
        long peakBytes) {
    static List<CacheHistory> after(List<CacheHistory> earlier, ProcessState process, Series times) {
        Map<Object, CacheHistory> known = new HashMap<>();
        earlier.forEach(history -> known.put(history.key, history));
        Map<String, Integer> alike = new HashMap<>();
        List<CacheHistory> histories = new ArrayList<>();
        for (CacheState cache : process.caches()) {
            Object key = List.of(cache.name(), alike.merge(cache.name(), 1, Integer::sum));
            CacheHistory before = known.get(key);
            histories.add(before == null ? first(key, cache, times) : before.next(cache, times));
        }
        return histories;
    }

    private static CacheHistory first(Object key, CacheState cache, Series times) {
        Series bytes = Series.EMPTY.plus((double) cache.bytes());
        Series regions = Series.EMPTY.plus((double) cache.regions());
        return new CacheHistory(key, cache, times, bytes, regions, Series.EMPTY, Series.EMPTY, peakOf(cache));
    }

    private CacheHistory next(CacheState now, Series longer) {
        double seconds = Math.max(1, longer.last() - longer.before(1)) / 1000;
        return new CacheHistory(
                key,
                now,
                longer,
                bytes.plus((double) now.bytes()),
                regions.plus((double) now.regions()),
                hits.plus(Math.max(0, now.hits() - cache.hits()) / seconds),
                misses.plus(Math.max(0, now.misses() - cache.misses()) / seconds),
                Math.max(peakBytes, peakOf(now)));
    }

    /** In bytes. */
    public Growth growth() {
        return Growth.of(bytes, times);
    }

    /** When it will be at the first of its two limits, if it grows steadily. */
    public OptionalLong millisToLimit() {
        return LongStream.concat(
                        growth().millisToGrowBy((double) (cache.maxBytes() - cache.bytes())).stream(),
                        Growth.of(regions, times)
                                .millisToGrowBy((double) (cache.maxRegions() - cache.regions()))
                                .stream())
                .min();
    }

    private static long peakOf(CacheState cache) {
        return Math.max(cache.bytes(), cache.peakBytes());
    }
}
