package dev.floe.engine.event;

import static dev.floe.engine.schema.RecorderSchema.REPOSITORY;

import dev.floe.engine.schema.RecorderSchema;
import dev.floe.engine.state.Table;
import java.util.List;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/** Makes the events known to JFR once that has started, and keeps the switches of {@link Events} true to it. */
final class EventTypes {
    static final List<Class<? extends Event>> ALL = List.of(
            PeriodicEvents.Identity.class,
            LifecycleEvents.Component.class,
            LifecycleEvents.VariableChange.class,
            LifecycleEvents.Connect.class,
            LifecycleEvents.Disconnect.class,
            LifecycleEvents.ProtocolChoice.class,
            MessageEvents.Send.class,
            MessageEvents.Receive.class,
            MessageEvents.SendSample.class,
            MessageEvents.ReceiveSample.class,
            RendezvousEvent.class,
            MessageEvents.RemoteAccess.class,
            CollectiveEvent.class,
            MessageEvents.BackPressure.class,
            WaitEvent.class,
            StallEvent.class,
            BufferEvents.PoolGrowth.class,
            BufferEvents.PoolExhausted.class,
            BufferEvents.CacheMiss.class,
            BufferEvents.CacheEviction.class,
            BufferEvents.CacheInvalidation.class,
            LifecycleEvents.Failure.class,
            LifecycleEvents.Fault.class,
            LifecycleEvents.Freeze.class,
            MessageEvents.Traffic.class,
            PeriodicEvents.PoolStatistics.class,
            PeriodicEvents.CacheStatistics.class,
            PeriodicEvents.ConnectionStatistics.class,
            PeriodicEvents.Counter.class);

    // With it, tools read the recent events of a running, frozen or killed process straight from JFR's own files.
    private static final Table TABLE = new Table(RecorderSchema.TABLE, 1);

    private static long row;

    private EventTypes() {}

    static void register() {
        for (Class<? extends Event> type : ALL) FlightRecorder.register(type);
        // Every chunk begins and ends with the totals, so that a reader has exact differences.
        FlightRecorder.addPeriodicEvent(PeriodicEvents.Identity.class, EventTypes::sampleAll);
        FlightRecorder.addPeriodicEvent(MessageEvents.Traffic.class, EventTypes::sampleTraffic);
        FlightRecorder.addPeriodicEvent(PeriodicEvents.PoolStatistics.class, PeriodicEvents::pools);
        FlightRecorder.addPeriodicEvent(PeriodicEvents.CacheStatistics.class, PeriodicEvents::caches);
        FlightRecorder.addPeriodicEvent(PeriodicEvents.ConnectionStatistics.class, PeriodicEvents::connections);
        FlightRecorder.addPeriodicEvent(PeriodicEvents.Counter.class, PeriodicEvents::counters);
    }

    static void follow() {
        boolean running = false;
        for (Recording recording : FlightRecorder.getFlightRecorder().getRecordings()) {
            running |= recording.getState() == RecordingState.RUNNING;
        }
        boolean began = running && !Events.on;
        followSettings();
        Events.on = running;
        if (began) {
            publishRepository();
            sampleAll();
        }
    }

    private static void followSettings() {
        Events.setEveryMessage(isEnabled(MessageEvents.Send.class)
                || isEnabled(MessageEvents.Receive.class)
                || isEnabled(MessageEvents.RemoteAccess.class)
                || isEnabled(RendezvousEvent.class));
        Events.collectives = isEnabled(CollectiveEvent.class);
    }

    private static boolean isEnabled(Class<? extends Event> type) {
        return EventType.getEventType(type).isEnabled();
    }

    private static void sampleAll() {
        PeriodicEvents.process();
        sampleTraffic();
        PeriodicEvents.pools();
        PeriodicEvents.caches();
        PeriodicEvents.connections();
        PeriodicEvents.counters();
    }

    private static void sampleTraffic() {
        // JFR tells no listener when the settings of a running recording change.
        followSettings();
        for (Runnable sampler : Events.TRAFFIC_SAMPLERS) sampler.run();
    }

    /** The folder of JFR's chunks; empty while it keeps them only in memory. */
    static String repository() {
        return System.getProperty("jdk.jfr.repository", "");
    }

    private static synchronized void publishRepository() {
        if (row == 0) row = TABLE.begin();
        else Table.edit(row);
        REPOSITORY.set(row, repository());
        Table.publish(row);
    }
}
