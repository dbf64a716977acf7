package dev.floe.engine.protocol;

import dev.floe.engine.state.ChoiceColumn;
import dev.floe.engine.state.Counter;
import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/**
 * One line of a peer's protocol table: how one service carries one range of sizes, and the traffic that it really
 * carried.
 */
public final class Route {
    private static final Table TABLE = new Table("routes", 16_384);
    private static final NumberColumn MESSAGES_SENT = TABLE.number("messagesSent");
    private static final NumberColumn BYTES_SENT = TABLE.number("bytesSent");
    private static final NumberColumn MESSAGES_RECEIVED = TABLE.number("messagesReceived");
    private static final NumberColumn BYTES_RECEIVED = TABLE.number("bytesReceived");
    private static final NumberColumn WORKER = TABLE.number("worker");
    private static final NumberColumn PEER = TABLE.number("peer");
    private static final ChoiceColumn<Service> SERVICE = TABLE.choice("service", Service.class);
    private static final NumberColumn MIN_BYTES = TABLE.number("minBytes");
    private static final NumberColumn MAX_BYTES = TABLE.number("maxBytes");
    private static final TextColumn PROTOCOL = TABLE.text("protocol", 24);
    private static final TextColumn VARIABLE = TABLE.text("variable", 88);

    private final long row;
    private final String protocol;

    Route(int worker, int peer, Service service, String protocol, String variable) {
        this.protocol = protocol;
        row = TABLE.begin();
        WORKER.set(row, worker);
        PEER.set(row, peer);
        SERVICE.set(row, service);
        MAX_BYTES.set(row, Long.MAX_VALUE);
        PROTOCOL.set(row, protocol);
        VARIABLE.set(row, variable);
        Table.publish(row);
    }

    public String protocol() {
        return protocol;
    }

    /** States the sizes for which this route is chosen; until then it stands for all. */
    public void covers(long minBytes, long maxBytes) {
        MIN_BYTES.set(row, minBytes);
        MAX_BYTES.set(row, maxBytes);
    }

    public void countSent(long bytes) {
        MESSAGES_SENT.add(row, 1);
        BYTES_SENT.add(row, bytes);
    }

    public void countReceived(long bytes) {
        MESSAGES_RECEIVED.add(row, 1);
        BYTES_RECEIVED.add(row, bytes);
    }

    void free() {
        // The process's totals must not fall when a row goes.
        Table.hide(row);
        carryOver("messages_sent", MESSAGES_SENT);
        carryOver("bytes_sent", BYTES_SENT);
        carryOver("messages_received", MESSAGES_RECEIVED);
        carryOver("bytes_received", BYTES_RECEIVED);
        TABLE.free(row);
    }

    private void carryOver(String name, NumberColumn column) {
        Counter.named(
                        "closed_routes_" + name,
                        "The " + name.replace('_', ' ') + " on endpoints that are no longer listed.")
                .add(column.get(row));
    }
}
