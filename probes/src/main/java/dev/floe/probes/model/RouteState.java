package dev.floe.probes.model;

import dev.floe.engine.state.RowImage;

/**
 * How one service carries one range of sizes to a peer, and what it really carried.
 *
 * @param variable the variable that moves the range's bounds
 */
public record RouteState(
        String service, String protocol, long minBytes, long maxBytes, String variable, Traffic traffic) {
    static RouteState of(RowImage row) {
        return new RouteState(
                row.text("service"),
                row.text("protocol"),
                row.number("minBytes"),
                row.number("maxBytes"),
                row.text("variable"),
                Traffic.of(row));
    }

    public boolean covers(long bytes) {
        return bytes >= minBytes && bytes <= maxBytes;
    }

    /** Gives {@code 0 to 8192 B}, {@code 8193 B and more} or {@code any size}. */
    public String sizes() {
        if (minBytes > maxBytes) return "not by size";
        if (maxBytes == Long.MAX_VALUE) return minBytes == 0 ? "any size" : minBytes + " B and more";
        return minBytes + " to " + maxBytes + " B";
    }
}
