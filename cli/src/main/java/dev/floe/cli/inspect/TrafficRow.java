package dev.floe.cli.inspect;

import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RouteState;
import java.util.List;

/** A row of the {@code traffic} section: what one service has carried to and from one peer. */
record TrafficRow(int peer, RouteState route) {
    static List<TrafficRow> allOf(ProcessState process) {
        return process.endpoints().stream()
                .flatMap(endpoint -> endpoint.routes().stream().map(route -> new TrafficRow(endpoint.peer(), route)))
                .filter(row ->
                        row.route.traffic().messagesSent() + row.route.traffic().messagesReceived() > 0)
                .toList();
    }

    static Columns<TrafficRow> columns() {
        return new Columns<TrafficRow>()
                .add("peer", ">PEER", TrafficRow::peer)
                .add("service", "SERVICE", row -> row.route.service())
                .add("protocol", "PROTOCOL", row -> row.route.protocol())
                .traffic(row -> row.route.traffic());
    }
}
