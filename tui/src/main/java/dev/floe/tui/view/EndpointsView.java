package dev.floe.tui.view;

import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.Explanation;
import dev.floe.probes.model.LibraryState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RouteState;
import dev.floe.probes.model.Traffic;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.List;

/** The connections, with the selected one's protocol table and the transports that lost. */
final class EndpointsView extends RankRowsView<EndpointState> {
    EndpointsView(Navigation place) {
        super(place, "Endpoints", ProcessState::endpoints, endpoint -> List.of(endpoint.worker(), endpoint.peer()));
    }

    @Override
    void addColumns(Columns<RankRow<EndpointState>> columns) {
        boolean hasAddresses = place.processes().stream()
                .anyMatch(process -> !place.history(process).peers().isEmpty());
        columns.id("RANK", RankRow::rank, "-");
        columns.id("PEER", row -> row.item().peer(), "-");
        columns.text("TRANSPORT", this::transport, TextStyle.ACCENT);
        columns.number("MSG OUT", row -> row.item().traffic().messagesSent(), Formats::count);
        columns.number("SENT", row -> row.item().traffic().bytesSent(), Formats::bytes);
        columns.number("MSG IN", row -> row.item().traffic().messagesReceived(), Formats::count);
        columns.number("RECEIVED", row -> row.item().traffic().bytesReceived(), Formats::bytes);
        columns.number("HELD BACK", row -> row.item().heldBack(), Formats::count, TextStyle.WARNING);
        columns.number("LINK FULL", row -> row.item().linkFull(), Formats::count)
                .from(100);
        columns.line("STATE", row -> Formats.state(row.item()));
        columns.text("ADDRESS", row -> Formats.address(row.item())).from(hasAddresses ? 120 : Integer.MAX_VALUE);
    }

    /** A quick reading of a watched rank does not say which peer takes which path. */
    private String transport(RankRow<EndpointState> row) {
        if (!row.process().isNative()) return row.item().transport();
        return place.poller.whole(row.process()).transportTo(row.item().peer());
    }

    @Override
    String nothing() {
        if (place.processes().stream().anyMatch(ProcessState::isNative))
            return "No point-to-point message has been seen. Collectives are not counted here.";
        return "There is no endpoint yet. A connection is made on first use.";
    }

    @Override
    String name(RankRow<EndpointState> row) {
        String label = row.item().label();
        return "Rank " + row.rank() + " → "
                + (label.isEmpty() ? "peer " + row.item().peer() : label);
    }

    @Override
    void detail(RankRow<EndpointState> row, TextPane pane) {
        EndpointState endpoint = row.item();
        if (row.process().isNative()) {
            pane.fact(
                    "layer", row.process().libraries().map(LibraryState::layer).orElse(""));
            pane.fact("transport", transport(row));
            Traffic traffic = endpoint.traffic();
            pane.fact("sent", Formats.traffic(traffic.messagesSent(), traffic.bytesSent()));
            pane.fact("received", Formats.traffic(traffic.messagesReceived(), traffic.bytesReceived()));
            String explain = "floe explain " + row.process().job() + ":" + row.rank() + " --peer " + endpoint.peer();
            pane.fact("protocols", "see '" + explain + "'");
            return;
        }
        pane.fact(endpoint.state(), endpoint.cause());
        if (endpoint.routes().isEmpty()) pane.add(Line.of("It has carried no message yet.", TextStyle.DIM));
        else pane.table(routeColumns(), endpoint.routes(), Integer.MAX_VALUE);
        Explanation explanation = Explanation.of(place.poller.whole(row.process()), endpoint);
        explanation.singleCopies().ifPresent(text -> pane.text(text, TextStyle.DIM));
        pane.add(Line.EMPTY);
        for (Explanation.Candidate candidate : explanation.candidates()) {
            pane.fact(candidate.transport(), (candidate.chosen() ? "chosen: " : "lost: ") + candidate.reason());
        }
    }

    private static Columns<RouteState> routeColumns() {
        Columns<RouteState> columns = new Columns<>();
        columns.text("SERVICE", RouteState::service);
        columns.text("SIZES", RouteState::sizes);
        columns.text("PROTOCOL", RouteState::protocol, TextStyle.ACCENT);
        columns.number("MSG OUT", route -> route.traffic().messagesSent(), Formats::count);
        columns.number("SENT", route -> route.traffic().bytesSent(), Formats::bytes);
        columns.number("RECEIVED", route -> route.traffic().bytesReceived(), Formats::bytes)
                .from(96);
        return columns.text("SET BY", RouteState::variable, TextStyle.DIM);
    }
}
