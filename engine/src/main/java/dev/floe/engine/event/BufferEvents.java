package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.FloeEvent;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Throttle;

/** Events of pools and registration caches. Call only while {@link Events#on}. */
public final class BufferEvents {
    private BufferEvents() {}

    public static void poolGrew(String pool, long capacity) {
        PoolGrowth event = new PoolGrowth();
        event.pool = pool;
        event.capacity = capacity;
        event.commit();
    }

    public static void poolExhausted(String pool, long capacity) {
        PoolExhausted event = new PoolExhausted();
        event.pool = pool;
        event.capacity = capacity;
        event.commit();
    }

    public static void cacheMiss(String cache, long bytes) {
        new CacheMiss().record(cache, bytes);
    }

    public static void cacheEviction(String cache, long bytes) {
        new CacheEviction().record(cache, bytes);
    }

    public static void cacheInvalidation(String cache, long bytes) {
        new CacheInvalidation().record(cache, bytes);
    }

    @Name("dev.floe.PoolGrowth")
    @Label("Pool Growth")
    @Description("A pool took another chunk of memory")
    @Category({"Floe", "Memory"})
    static final class PoolGrowth extends FloeEvent {
        @Label("Pool")
        String pool = "";

        @Label("Capacity")
        @Description("Elements after the growth")
        long capacity;
    }

    @Name("dev.floe.PoolExhausted")
    @Label("Pool Exhausted")
    @Description("A pool had no element to give")
    @Category({"Floe", "Memory"})
    @Throttle("20/s")
    static final class PoolExhausted extends FloeEvent {
        @Label("Pool")
        String pool = "";

        @Label("Capacity")
        long capacity;
    }

    /** What the events of a cache have in common. */
    @Category({"Floe", "Memory"})
    @Throttle("20/s")
    abstract static class CacheEvent extends FloeEvent {
        @Label("Cache")
        String cache = "";

        @Label("Size")
        @DataAmount
        long bytes;

        final void record(String name, long size) {
            cache = name;
            bytes = size;
            commit();
        }
    }

    @Name("dev.floe.CacheMiss")
    @Label("Cache Miss")
    @Description("Memory had to be registered, because no cached registration covered it")
    static final class CacheMiss extends CacheEvent {}

    @Name("dev.floe.CacheEviction")
    @Label("Cache Eviction")
    @Description("A registration was dropped to keep the cache within its limits")
    static final class CacheEviction extends CacheEvent {}

    @Name("dev.floe.CacheInvalidation")
    @Label("Cache Invalidation")
    @Description("A registration was dropped because its memory was released")
    static final class CacheInvalidation extends CacheEvent {}
}
