package dev.floe.probes.model;

import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.state.RowImage;

/**
 * How one service carries one range of sizes to a peer, and what it really carried.
 *
 * @param variable the variable that moves the range's bounds
 */
public record RouteState(
        String service,
        String protocol,
        String transport,
        long minBytes,
        long maxBytes,
        String variable,
        Traffic traffic) {
    static RouteState of(RowImage row, String transport) {
        return new RouteState(
                row.text(RouteSchema.SERVICE),
                row.text(RouteSchema.PROTOCOL),
                transport,
                row.number(RouteSchema.MIN_BYTES),
                row.number(RouteSchema.MAX_BYTES),
                row.text(RouteSchema.VARIABLE),
                Traffic.of(row));
    }

    public boolean covers(long bytes) {
        return bytes >= minBytes && bytes <= maxBytes;
    }

    /** Gives {@code up to 8 KiB}, {@code over 8 KiB} or {@code any size}. */
    public String sizes() {
        if (maxBytes == Long.MAX_VALUE) return minBytes == 0 ? "any size" : "over " + exactly(minBytes - 1);
        return minBytes == 0 ? "up to " + exactly(maxBytes) : exactly(minBytes) + " to " + exactly(maxBytes);
    }

    // A bound must not be rounded.
    private static String exactly(long bytes) {
        if (bytes == 0 || bytes % 1024 != 0) return bytes + " B";
        return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
    }
}
