package dev.floe.probes.model;

import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.state.RowImage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Messages and bytes in both directions. */
public record Traffic(long messagesSent, long bytesSent, long messagesReceived, long bytesReceived) {
    public static final Traffic NONE = new Traffic(0, 0, 0, 0);

    static Traffic of(RowImage row) {
        return new Traffic(
                row.number(RouteSchema.MESSAGES_SENT),
                row.number(RouteSchema.BYTES_SENT),
                row.number(RouteSchema.MESSAGES_RECEIVED),
                row.number(RouteSchema.BYTES_RECEIVED));
    }

    /** The engine hands a route's counts to these counters when it frees the route's row. */
    static Traffic ofClosedRoutes(List<CounterState> counters) {
        Map<String, Long> values = new HashMap<>();
        for (CounterState counter : counters) values.put(counter.name(), counter.value());
        return new Traffic(
                values.getOrDefault("closed_routes_messages_sent", 0L),
                values.getOrDefault("closed_routes_bytes_sent", 0L),
                values.getOrDefault("closed_routes_messages_received", 0L),
                values.getOrDefault("closed_routes_bytes_received", 0L));
    }

    public Traffic plus(Traffic other) {
        return new Traffic(
                messagesSent + other.messagesSent,
                bytesSent + other.bytesSent,
                messagesReceived + other.messagesReceived,
                bytesReceived + other.bytesReceived);
    }

    /** The traffic since an earlier count. A count that started again gives none. */
    public Traffic since(Traffic earlier) {
        return new Traffic(
                Math.max(0, messagesSent - earlier.messagesSent),
                Math.max(0, bytesSent - earlier.bytesSent),
                Math.max(0, messagesReceived - earlier.messagesReceived),
                Math.max(0, bytesReceived - earlier.bytesReceived));
    }
}
