package dev.floe.engine.event;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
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
        CacheMiss event = new CacheMiss();
        event.cache = cache;
        event.bytes = bytes;
        event.commit();
    }

    public static void cacheEviction(String cache, long bytes) {
        CacheEviction event = new CacheEviction();
        event.cache = cache;
        event.bytes = bytes;
        event.commit();
    }

    public static void cacheInvalidation(String cache, long bytes) {
        CacheInvalidation event = new CacheInvalidation();
        event.cache = cache;
        event.bytes = bytes;
        event.commit();
    }

    @Name("dev.floe.PoolGrowth")
    @Label("Pool Growth")
    @Description("A pool took another chunk of memory")
    @Category({"Floe", "Memory"})
    @StackTrace(false)
    static final class PoolGrowth extends Event {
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
    @StackTrace(false)
    @Throttle("20/s")
    static final class PoolExhausted extends Event {
        @Label("Pool")
        String pool = "";

        @Label("Capacity")
        long capacity;
    }

    @Name("dev.floe.CacheMiss")
    @Label("Cache Miss")
    @Description("Memory had to be registered, because no cached registration covered it")
    @Category({"Floe", "Memory"})
    @StackTrace(false)
    @Throttle("20/s")
    static final class CacheMiss extends Event {
        @Label("Cache")
        String cache = "";

        @Label("Size")
        @DataAmount
        long bytes;
    }

    @Name("dev.floe.CacheEviction")
    @Label("Cache Eviction")
    @Description("A registration was dropped to keep the cache within its limits")
    @Category({"Floe", "Memory"})
    @StackTrace(false)
    @Throttle("20/s")
    static final class CacheEviction extends Event {
        @Label("Cache")
        String cache = "";

        @Label("Size")
        @DataAmount
        long bytes;
    }

    @Name("dev.floe.CacheInvalidation")
    @Label("Cache Invalidation")
    @Description("A registration was dropped because its memory was released")
    @Category({"Floe", "Memory"})
    @StackTrace(false)
    @Throttle("20/s")
    static final class CacheInvalidation extends Event {
        @Label("Cache")
        String cache = "";

        @Label("Size")
        @DataAmount
        long bytes;
    }
}
