package dev.floe.engine.protocol.rows;

import static dev.floe.engine.schema.RouteSchema.BYTES_RECEIVED;
import static dev.floe.engine.schema.RouteSchema.BYTES_SENT;
import static dev.floe.engine.schema.RouteSchema.MAX_BYTES;
import static dev.floe.engine.schema.RouteSchema.MESSAGES_RECEIVED;
import static dev.floe.engine.schema.RouteSchema.MESSAGES_SENT;
import static dev.floe.engine.schema.RouteSchema.MIN_BYTES;
import static dev.floe.engine.schema.RouteSchema.PEER;
import static dev.floe.engine.schema.RouteSchema.PROTOCOL;
import static dev.floe.engine.schema.RouteSchema.SERVICE;
import static dev.floe.engine.schema.RouteSchema.VARIABLE;
import static dev.floe.engine.schema.RouteSchema.WORKER;

import dev.floe.engine.event.Events;
import dev.floe.engine.event.Flow;
import dev.floe.engine.event.LifecycleEvents;
import dev.floe.engine.event.MessageEvents;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.state.Counter;
import dev.floe.engine.state.Table;
import java.lang.foreign.Arena;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One line of a peer's protocol table: how one service carries one range of sizes, and the traffic that it really
 * carried.
 */
public final class Route {
    private static final Table TABLE = new Table(RouteSchema.TABLE, 16_384);
    // What a stale endpoint still counts must not land in a row that has a new owner.
    private static final long NOWHERE = Arena.global().allocate(256, 64).address();
    private static final Set<Route> LIVE = ConcurrentHashMap.newKeySet();

    static {
        Events.onTrafficSample(() -> LIVE.forEach(Route::recordTotals));
    }

    private long row;
    private final Flow flow;
    private boolean freed;

    public Route(int worker, int peer, int connection, Service service, String protocol, String variable) {
        flow = new Flow(worker, peer, connection, ChoiceColumn.label(service), protocol);
        row = TABLE.begin();
        WORKER.set(row, worker);
        PEER.set(row, peer);
        SERVICE.set(row, service);
        MAX_BYTES.set(row, Long.MAX_VALUE);
        PROTOCOL.set(row, protocol);
        VARIABLE.set(row, variable);
        Table.publish(row);
        LIVE.add(this);
        if (Events.on) recordTotals();
    }

    /** States the sizes for which this route is chosen; until then it stands for all. */
    public void covers(long minBytes, long maxBytes) {
        if (Events.on && (MIN_BYTES.get(row) != minBytes || MAX_BYTES.get(row) != maxBytes)) {
            LifecycleEvents.protocol(flow.worker(), flow.peer(), flow.service(), flow.protocol(), minBytes, maxBytes);
        }
        MIN_BYTES.set(row, minBytes);
        MAX_BYTES.set(row, maxBytes);
    }

    /** Counts a message. Both ends count in the same order, so the count is also the message's name in recordings. */
    public void countSent(long tag, long bytes) {
        long at = row;
        long sequence = MESSAGES_SENT.get(at) + 1;
        MESSAGES_SENT.set(at, sequence);
        BYTES_SENT.add(at, bytes);
        if (Events.wants(sequence)) MessageEvents.sent(flow, sequence, tag, bytes);
    }

    public void countReceived(long tag, long bytes) {
        long at = row;
        long sequence = MESSAGES_RECEIVED.get(at) + 1;
        MESSAGES_RECEIVED.set(at, sequence);
        BYTES_RECEIVED.add(at, bytes);
        if (Events.wants(sequence)) MessageEvents.received(flow, sequence, tag, bytes);
    }

    /** Counts a remote access that this side starts. */
    public void countSent(long bytes) {
        MESSAGES_SENT.add(row, 1);
        BYTES_SENT.add(row, bytes);
        if (Events.everyMessage) MessageEvents.accessed(flow, true, bytes);
    }

    /** Counts a remote access that this side serves. */
    public void countReceived(long bytes) {
        MESSAGES_RECEIVED.add(row, 1);
        BYTES_RECEIVED.add(row, bytes);
        if (Events.everyMessage) MessageEvents.accessed(flow, false, bytes);
    }

    private synchronized void recordTotals() {
        if (freed) return;
        MessageEvents.traffic(
                flow, MESSAGES_SENT.get(row), BYTES_SENT.get(row), MESSAGES_RECEIVED.get(row), BYTES_RECEIVED.get(row));
    }

    public synchronized void free() {
        if (Events.on) recordTotals();
        freed = true;
        LIVE.remove(this);
        // The process's totals must not fall when a row goes.
        Table.hide(row);
        carryOver("messages_sent", MESSAGES_SENT);
        carryOver("bytes_sent", BYTES_SENT);
        carryOver("messages_received", MESSAGES_RECEIVED);
        carryOver("bytes_received", BYTES_RECEIVED);
        TABLE.free(row);
        row = NOWHERE;
    }

    private void carryOver(String name, NumberColumn column) {
        Counter.named(
                        "closed_routes_" + name,
                        "The " + name.replace('_', ' ') + " on endpoints that are no longer listed.")
                .add(column.get(row));
    }
}
