package dev.floe.recordings.snapshot;

import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.model.FaultState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.event.SavedEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** A saved process as events: its recent ones, and its state as the events that would have told of it. */
public record SnapshotEvents(String name, ProcessState process) implements EventSource {
    private static final long NANOS_PER_MILLI = 1_000_000;
    // The state's own rows stand in for these, and are complete.
    private static final Set<String> IN_STATE = Set.of("Failure", "Fault", "Stall");
    private static final long UNKNOWN_CONNECTION = 1;

    @Override
    public Origin origin() {
        return Origin.SNAPSHOT;
    }

    @Override
    public void read(Consumer<Event> action, DoubleConsumer progress) {
        long now = process.reading().readAt();
        StateImage image = process.reading().image();
        action.accept(event("Identity", now, image.process().values()));
        SavedEvent.allIn(process).stream()
                .filter(event -> !IN_STATE.contains(event.name()))
                .forEach(action);
        Map<List<Long>, Long> connections = new HashMap<>();
        for (RowImage endpoint : image.table(EndpointSchema.TABLE).rows()) {
            long worker = endpoint.known(EndpointSchema.WORKER).orElse(-1);
            long peer = endpoint.number(EndpointSchema.PEER);
            long connection = endpoint.number(EndpointSchema.CONNECTION);
            if (connection != 0) connections.put(List.of(worker, peer), connection);
            RowImage known = endpoint.with(EndpointSchema.CONNECTION, connection(connections, worker, peer));
            if (known.number(EndpointSchema.CONNECTION) > 0)
                action.accept(event("ConnectionStatistics", now, known.values()));
        }
        for (RowImage route : image.table(RouteSchema.TABLE).rows())
            replayRoute(
                    route,
                    connection(connections, route.known(RouteSchema.WORKER).orElse(-1), route.number(RouteSchema.PEER)),
                    action);
        for (RowImage pool : image.table(PoolSchema.TABLE).rows())
            action.accept(event("PoolStatistics", now, pool.values()));
        for (RowImage cache : image.table(CacheSchema.TABLE).rows())
            action.accept(event("CacheStatistics", now, cache.values()));
        for (RowImage error : image.table(ErrorSchema.TABLE).rows())
            action.accept(event("Failure", error.number(ErrorSchema.FIRST_AT), error.values()));
        for (FaultState fault : process.faults())
            action.accept(event("Fault", fault.at(), Map.of("kind", fault.kind(), "cause", fault.cause())));
        // The state has a row for each waiting thread, and only its name.
        long thread = 0;
        for (Stall stall : Stall.allOf(process)) action.accept(event(stall, --thread, connections));
    }

    /** As events number it. A snapshot of format 1 does not tell which connection is which. */
    private long connection(Map<List<Long>, Long> known, long worker, long peer) {
        return known.getOrDefault(
                List.of(worker, peer),
                peer >= process.size() ? UNKNOWN_CONNECTION : worker == process.jobWorkerId() ? 0 : -1);
    }

    private void replayRoute(RowImage route, long connection, Consumer<Event> action) {
        Map<String, Object> fields = new HashMap<>(route.values());
        fields.put("connection", connection);
        action.accept(event("Traffic", process.reading().readAt(), fields));
        // A report counts from the first sample, and all counts were 0 at the start.
        fields.keySet().retainAll(Set.of("worker", "peer", "connection", "service", "protocol"));
        action.accept(event("Traffic", process.startedAt(), fields));
    }

    private Event event(Stall stall, long thread, Map<List<Long>, Long> connections) {
        Wait wait = stall.waiting();
        QueueEntry entry = stall.entry();
        long peer = entry == null ? -1 : entry.peer();
        Map<String, Object> fields = Map.of(
                "operation",
                wait.call() + (entry == null ? "" : " for " + stall.awaited()),
                "peer",
                peer,
                "connection",
                peer < 0 ? 0 : connection(connections, wait.worker(), peer),
                "outbound",
                entry != null && entry.isSending() ? 1L : 0L,
                "waited",
                wait.checkedAt() - wait.since());
        long seen = wait.checkedAt() * NANOS_PER_MILLI;
        return new SavedEvent("dev.floe.Stall", seen, seen, wait.thread(), thread, wait.site(), fields);
    }

    private static Event event(String type, long millis, Map<String, Object> fields) {
        long at = millis * NANOS_PER_MILLI;
        return new SavedEvent("dev.floe." + type, at, at, "", 0, "", fields);
    }
}
