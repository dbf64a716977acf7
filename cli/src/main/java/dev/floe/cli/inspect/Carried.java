package dev.floe.cli.inspect;

import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RouteState;
import java.util.List;

/** A row of the {@code traffic} section: what one service has carried to and from one peer. */
record Carried(int peer, RouteState route) {
    static List<Carried> allOf(ProcessState process) {
        return process.endpoints().stream()
                .flatMap(endpoint -> endpoint.routes().stream().map(route -> new Carried(endpoint.peer(), route)))
                .filter(row ->
                        row.route.traffic().messagesSent() + row.route.traffic().messagesReceived() > 0)
                .toList();
    }

    static Columns<Carried> columns() {
        return new Columns<Carried>()
                .add("peer", ">PEER", Carried::peer)
                .add("service", "SERVICE", row -> row.route.service())
                .add("protocol", "PROTOCOL", row -> row.route.protocol())
                .add("messagesSent", ">SENT", row -> row.route.traffic().messagesSent())
                .bytes("bytesSent", ">BYTES", row -> row.route.traffic().bytesSent())
                .add("messagesReceived", ">RECEIVED", row -> row.route.traffic().messagesReceived())
                .bytes("bytesReceived", ">BYTES", row -> row.route.traffic().bytesReceived());
    }
}
