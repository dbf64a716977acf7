package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.FloeEvent;
import dev.floe.engine.event.SharedFields.Statistics;
import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.CounterSchema;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.Timestamp;

/** Events that copy rows of the state file, on the recorder's thread. */
final class PeriodicEvents {
    private PeriodicEvents() {}

    static void process() {
        for (RowImage row : Table.rowsOf(ProcessSchema.TABLE)) {
            Identity event = new Identity();
            event.job = row.text(ProcessSchema.JOB);
            event.jobId = row.text(ProcessSchema.JOB_ID);
            event.rank = row.integer(ProcessSchema.RANK);
            event.size = row.integer(ProcessSchema.SIZE);
            event.pid = row.number(ProcessSchema.PID);
            event.host = row.text(ProcessSchema.HOST);
            event.bootId = row.text(ProcessSchema.BOOT_ID);
            event.startedAt = row.number(ProcessSchema.STARTED_AT);
            event.commit();
        }
    }

    static void pools() {
        for (RowImage row : Table.rowsOf(PoolSchema.TABLE)) {
            PoolStatistics event = new PoolStatistics();
            event.name = row.text(PoolSchema.NAME);
            event.owner = row.text(PoolSchema.OWNER);
            event.inUse = row.number(PoolSchema.IN_USE);
            event.peak = row.number(PoolSchema.PEAK);
            event.capacity = row.number(PoolSchema.CAPACITY);
            event.exhausted = row.number(PoolSchema.EXHAUSTED);
            event.elementBytes = row.number(PoolSchema.ELEMENT_BYTES);
            event.commit();
        }
    }

    static void caches() {
        for (RowImage row : Table.rowsOf(CacheSchema.TABLE)) {
            CacheStatistics event = new CacheStatistics();
            event.name = row.text(CacheSchema.NAME);
            event.hits = row.number(CacheSchema.HITS);
            event.misses = row.number(CacheSchema.MISSES);
            event.evictions = row.number(CacheSchema.EVICTIONS);
            event.invalidations = row.number(CacheSchema.INVALIDATIONS);
            event.regions = row.number(CacheSchema.REGIONS);
            event.bytes = row.number(CacheSchema.BYTES);
            event.commit();
        }
    }

    static void connections() {
        for (RowImage row : Table.rowsOf(EndpointSchema.TABLE)) {
            if (row.number(EndpointSchema.CONNECTION) == 0) continue;
            ConnectionStatistics event = new ConnectionStatistics();
            event.worker = row.integer(EndpointSchema.WORKER);
            event.peer = row.integer(EndpointSchema.PEER);
            event.connection = row.integer(EndpointSchema.CONNECTION);
            event.label = row.text(EndpointSchema.LABEL);
            event.dialled = row.number(EndpointSchema.DIALLED) != 0;
            event.state = row.text(EndpointSchema.STATE);
            event.heldBack = row.number(EndpointSchema.HELD_BACK);
            event.linkFull = row.number(EndpointSchema.LINK_FULL);
            event.commit();
        }
    }

    static void counters() {
        for (RowImage row : Table.rowsOf(CounterSchema.TABLE)) {
            Counter event = new Counter();
            event.name = row.text(CounterSchema.NAME);
            event.value = row.number(CounterSchema.VALUE);
            event.commit();
        }
    }

    @Name("dev.floe.Identity")
    @Label("Identity")
    @Description("Whose recording this is")
    @Period("everyChunk")
    static final class Identity extends FloeEvent {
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
    static final class PoolStatistics extends Statistics {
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
    static final class CacheStatistics extends Statistics {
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

    @Name("dev.floe.ConnectionStatistics")
    @Label("Connection Statistics")
    @Description("A connection by socket address, such as a service has with each of its clients")
    static final class ConnectionStatistics extends Statistics {
        @Label("Worker")
        int worker;

        @Label("Peer")
        @Description("The endpoint's number in its worker")
        int peer;

        @Label("Connection")
        @Description("A number that both ends of the connection share")
        int connection;

        @Label("Endpoint")
        @Description("Its number and the other side's socket address")
        String label = "";

        @Label("Dialled")
        @Description("Whether this side made the connection")
        boolean dialled;

        @Label("State")
        @Description("open, closed, peer-closed or failed")
        String state = "";

        @Label("Held Back")
        @Description("Sends that waited because the peer had too many unexpected messages")
        long heldBack;

        @Label("Link Full")
        @Description("Sends that found the link full")
        long linkFull;
    }

    @Name("dev.floe.Counter")
    @Label("Counter")
    @Description("One of the process's named counts")
    static final class Counter extends Statistics {
        @Label("Name")
        String name = "";

        @Label("Value")
        long value;
    }
}
