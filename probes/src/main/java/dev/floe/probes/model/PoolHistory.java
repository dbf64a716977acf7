package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A pool over the last readings.
 *
 * @param key tells it from the other pools of its process, some of which UCX gives the same name and owner
 */
public record PoolHistory(Object key, PoolState pool, Series inUse, Series capacity, Growth growth) {
    static List<PoolHistory> after(List<PoolHistory> earlier, ProcessState process, Series times) {
        Map<Object, PoolHistory> known = new HashMap<>();
        earlier.forEach(history -> known.put(history.key, history));
        Map<Object, Integer> alike = new HashMap<>();
        List<PoolHistory> histories = new ArrayList<>();
        for (PoolState pool : process.pools()) {
            Object kind = List.of(pool.name(), pool.owner(), pool.elementBytes());
            Object key = List.of(kind, alike.merge(kind, 1, Integer::sum));
            PoolHistory before = known.get(key);
            Series inUse = (before == null ? Series.EMPTY : before.inUse).plus((double) pool.inUse());
            Series capacity = (before == null ? Series.EMPTY : before.capacity).plus((double) pool.capacity());
            histories.add(new PoolHistory(key, pool, inUse, capacity, Growth.of(inUse, times)));
        }
        return histories;
    }

    /** When it will be at its limit, if it has one and grows steadily. */
    public OptionalLong millisToLimit() {
        return pool.limit() >= Integer.MAX_VALUE
                ? OptionalLong.empty()
                : growth.millisToGrowBy((double) (pool.limit() - pool.inUse()));
    }
}
