package dev.floe.recordings.report;

import dev.floe.recordings.event.Event;

/** One protocol's traffic with one peer, as one of the two processes names it. */
public record FlowKey(int peer, int connection, String service, String protocol) {
    // A snapshot of format 1 does not tell which connection is which; the engine's own numbers start here.
    private static final int FIRST_SHARED_CONNECTION = 1 << 30;

    public static FlowKey of(Event event) {
        return new FlowKey(
                event.integer("peer"), event.integer("connection"), event.text("service"), event.text("protocol"));
    }

    static boolean isShared(int connection) {
        return connection >= FIRST_SHARED_CONNECTION;
    }

    /** Without the peer's number where that is each end's own, so that one end finds the other among many clients. */
    FlowKey atBothEnds() {
        return connection == 0 ? this : new FlowKey(0, connection, service, protocol);
    }

    String way() {
        return service + " " + protocol;
    }
}
