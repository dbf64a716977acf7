package dev.floe.recordings.snapshot;

import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.schema.NumberColumn;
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
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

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
        for (RowImage route : image.table(RouteSchema.TABLE).rows()) replayRoute(route, action);
        for (RowImage pool : image.table(PoolSchema.TABLE).rows())
            action.accept(event("PoolStatistics", now, pool.values()));
        for (RowImage cache : image.table(CacheSchema.TABLE).rows())
            action.accept(event("CacheStatistics", now, cache.values()));
        for (RowImage error : image.table(ErrorSchema.TABLE).rows())
            action.accept(event("Failure", error.number(ErrorSchema.FIRST_AT), error.values()));
        for (FaultState fault : process.faults())
            action.accept(event("Fault", fault.at(), Map.of("kind", fault.kind(), "cause", fault.cause())));
        for (Stall stall : Stall.allOf(process)) action.accept(event(stall));
    }

    private void replayRoute(RowImage route, Consumer<Event> action) {
        boolean ofJob = process.jobWorkerId() == route.known(RouteSchema.WORKER).orElse(-1);
        long connection = route.number(RouteSchema.PEER) >= process.size() ? UNKNOWN_CONNECTION : ofJob ? 0 : -1;
        Map<String, Object> fields = new HashMap<>(route.values());
        fields.put("connection", connection);
        action.accept(event("Traffic", process.reading().readAt(), fields));
        fields.keySet()
                .removeAll(Stream.of(
                                RouteSchema.MESSAGES_SENT,
                                RouteSchema.BYTES_SENT,
                                RouteSchema.MESSAGES_RECEIVED,
                                RouteSchema.BYTES_RECEIVED)
                        .map(NumberColumn::name)
                        .toList());
        action.accept(event("Traffic", process.startedAt(), fields));
    }

    private static Event event(Stall stall) {
        Wait wait = stall.waiting();
        QueueEntry entry = stall.entry();
        long peer = entry == null ? -1 : entry.peer();
        Map<String, Object> fields =
                Map.of("operation", wait.call(), "peer", peer, "waited", wait.checkedAt() - wait.since());
        long seen = wait.checkedAt() * NANOS_PER_MILLI;
        return SavedEvent.of("dev.floe.Stall", seen, seen, wait.thread(), wait.site(), fields);
    }

    private static Event event(String type, long millis, Map<String, Object> fields) {
        return SavedEvent.of("dev.floe." + type, millis * NANOS_PER_MILLI, millis * NANOS_PER_MILLI, "", "", fields);
    }
}
