package dev.floe.engine.event;

import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Timestamp;

/** Events that copy rows of the state file, on the recorder's thread. */
final class PeriodicEvents {
    private PeriodicEvents() {}

    static void process() {
        for (RowImage row : Table.rowsOf("process")) {
            Identity event = new Identity();
            event.job = row.text("job");
            event.jobId = row.text("jobId");
            event.rank = row.integer("rank");
            event.size = row.integer("size");
            event.pid = row.number("pid");
            event.host = row.text("host");
            event.bootId = row.text("bootId");
            event.startedAt = row.number("startedAt");
            event.commit();
        }
    }

    static void pools() {
        for (RowImage row : Table.rowsOf("pools")) {
            PoolStatistics event = new PoolStatistics();
            event.name = row.text("name");
            event.owner = row.text("owner");
            event.inUse = row.number("inUse");
            event.peak = row.number("peak");
            event.capacity = row.number("capacity");
            event.exhausted = row.number("exhausted");
            event.elementBytes = row.number("elementBytes");
            event.commit();
        }
    }

    static void caches() {
        for (RowImage row : Table.rowsOf("caches")) {
            CacheStatistics event = new CacheStatistics();
            event.name = row.text("name");
            event.hits = row.number("hits");
            event.misses = row.number("misses");
            event.evictions = row.number("evictions");
            event.invalidations = row.number("invalidations");
            event.regions = row.number("regions");
            event.bytes = row.number("bytes");
            event.commit();
        }
    }

    static void counters() {
        for (RowImage row : Table.rowsOf("counters")) {
            Counter event = new Counter();
            event.name = row.text("name");
            event.value = row.number("value");
            event.commit();
        }
    }

    @Name("dev.floe.Identity")
    @Label("Identity")
    @Description("Whose recording this is")
    @Category({"Floe", "Lifecycle"})
    @StackTrace(false)
    @Period("everyChunk")
    static final class Identity extends Event {
        @Label("Job")
        String job = "";

        @Label("Job Id")
        String jobId = "";

        @Label("Rank")
        int rank;

        @Label("Job Size")
        int size;

        @Label("Process Id")
        long pid;

        @Label("Host")
        String host = "";

        @Label("Boot Id")
        @Description("Equal for processes that share a clock")
        String bootId = "";

        @Label("Started")
        @Timestamp
        long startedAt;
    }

    @Name("dev.floe.PoolStatistics")
    @Label("Pool Statistics")
    @Description("A pool's use")
    @Category({"Floe", "Counters"})
    @StackTrace(false)
    @Period("1 s")
    static final class PoolStatistics extends Event {
        @Label("Pool")
        String name = "";

        @Label("Owner")
        String owner = "";

        @Label("In Use")
        long inUse;

        @Label("Peak")
        long peak;

        @Label("Capacity")
        long capacity;

        @Label("Times Exhausted")
        long exhausted;

        @Label("Element Size")
        @DataAmount
        long elementBytes;
    }

    @Name("dev.floe.CacheStatistics")
    @Label("Cache Statistics")
    @Description("A registration cache's running totals and contents")
    @Category({"Floe", "Counters"})
    @StackTrace(false)
    @Period("1 s")
    static final class CacheStatistics extends Event {
        @Label("Cache")
        String name = "";

        @Label("Hits")
        long hits;

        @Label("Misses")
        long misses;

        @Label("Evictions")
        long evictions;

        @Label("Invalidations")
        long invalidations;

        @Label("Regions")
        long regions;

        @Label("Size")
        @DataAmount
        long bytes;
    }

    @Name("dev.floe.Counter")
    @Label("Counter")
    @Description("One of the process's named counts")
    @Category({"Floe", "Counters"})
    @StackTrace(false)
    @Period("1 s")
    static final class Counter extends Event {
        @Label("Name")
        String name = "";

        @Label("Value")
        long value;
    }
}
