package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;

/** The traffic with each peer, by service and range of sizes. */
public final class RouteSchema {
    public static final TableSchema TABLE = new TableSchema("routes");
    public static final NumberColumn MESSAGES_SENT = TABLE.number("messagesSent", ENGINE, MONITOR);
    public static final NumberColumn BYTES_SENT = TABLE.number("bytesSent", ENGINE, MONITOR);
    public static final NumberColumn MESSAGES_RECEIVED = TABLE.number("messagesReceived", ENGINE, MONITOR);
    public static final NumberColumn BYTES_RECEIVED = TABLE.number("bytesReceived", ENGINE, MONITOR);
    public static final NumberColumn WORKER = TABLE.number("worker", ENGINE);
    public static final NumberColumn PEER = TABLE.number("peer", ENGINE, MONITOR);
    public static final ChoiceColumn<Service> SERVICE = TABLE.choice("service", Service.class, ENGINE, MONITOR);
    public static final NumberColumn MIN_BYTES = TABLE.number("minBytes", ENGINE, MONITOR);
    public static final NumberColumn MAX_BYTES = TABLE.number("maxBytes", ENGINE, MONITOR);
    public static final TextColumn PROTOCOL = TABLE.text("protocol", 24, ENGINE);
    public static final TextColumn VARIABLE = TABLE.text("variable", 88, ENGINE);

    private RouteSchema() {}
}
