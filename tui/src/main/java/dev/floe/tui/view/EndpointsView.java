package dev.floe.tui.view;

import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.Explanation;
import dev.floe.probes.model.LibraryState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RouteState;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Grid;
import dev.floe.tui.draw.Ink;
import dev.floe.tui.draw.Line;
import java.util.List;

/** The connections, with the selected one's protocol table and the transports that lost. */
final class EndpointsView extends OwnedView<EndpointState> {
    EndpointsView(Context context) {
        super(context, ProcessState::endpoints, endpoint -> List.of(endpoint.worker(), endpoint.peer()));
    }

    @Override
    String title() {
        return "Endpoints";
    }

    @Override
    List<Column<Owned<EndpointState>>> columns() {
        return List.of(
                Owned.rankColumn(),
                Column.id("PEER", row -> row.item().peer(), "-"),
                Column.line("TRANSPORT", row -> Line.of(transport(row), Ink.ACCENT)),
                Column.number("MSG OUT", row -> row.item().traffic().messagesSent(), Show::count),
                Column.number("SENT", row -> row.item().traffic().bytesSent(), Show::bytes),
                Column.number("MSG IN", row -> row.item().traffic().messagesReceived(), Show::count),
                Column.number("RECEIVED", row -> row.item().traffic().bytesReceived(), Show::bytes),
                Column.number("HELD BACK", row -> row.item().heldBack(), Show::count, Ink.WARNING),
                Column.<Owned<EndpointState>>number(
                                "LINK FULL", row -> row.item().linkFull(), Show::count)
                        .from(100),
                Column.line("STATE", row -> state(row.item())));
    }

    /** A quick reading of a watched rank does not say which peer takes which path. */
    private String transport(Owned<EndpointState> row) {
        if (!row.process().isNative()) return row.item().transport();
        return context.whole(row.process()).transportTo(row.item().peer());
    }

    private static Line state(EndpointState endpoint) {
        Ink ink = endpoint.state().equals("open") ? Ink.GOOD : endpoint.state().equals("failed") ? Ink.BAD : Ink.DIM;
        return Line.of(endpoint.state(), ink);
    }

    @Override
    String nothing() {
        return "There is no endpoint yet. A connection is made on first use.";
    }

    @Override
    String name(Owned<EndpointState> row) {
        String label = row.item().label();
        return "Rank " + row.rank() + " → "
                + (label.isEmpty() ? "peer " + row.item().peer() : label);
    }

    @Override
    List<Line> detail(Owned<EndpointState> row, int width) {
        EndpointState endpoint = row.item();
        if (row.process().isNative()) {
            List<Line> lines = Show.fact(
                    "layer", row.process().libraries().map(LibraryState::layer).orElse(""), width);
            lines.addAll(Show.fact("transport", transport(row), width));
            String explain = "floe explain " + row.process().job() + ":" + row.rank() + " --peer " + endpoint.peer();
            lines.addAll(Show.fact("protocols", explain, width));
            return lines;
        }
        Grid<RouteState> routes = new Grid<>(route -> route);
        routes.update(routeColumns(), endpoint.routes(), "", width);
        List<Line> lines = Show.fact(endpoint.state(), endpoint.cause(), width);
        lines.addAll(routes.draw(width, routes.size() + 1, false));
        Explanation explanation = Explanation.of(context.whole(row.process()), endpoint);
        explanation.singleCopies().ifPresent(text -> lines.addAll(Line.wrap(text, Ink.DIM, width)));
        lines.add(Line.EMPTY);
        for (Explanation.Candidate candidate : explanation.candidates()) {
            lines.addAll(Show.fact(
                    candidate.transport(), (candidate.chosen() ? "chosen: " : "lost: ") + candidate.reason(), width));
        }
        return lines;
    }

    private static List<Column<RouteState>> routeColumns() {
        return List.of(
                Column.text("SERVICE", RouteState::service),
                Column.text("SIZES", RouteState::sizes),
                Column.line("PROTOCOL", route -> Line.of(route.protocol(), Ink.ACCENT)),
                Column.number("MSG OUT", route -> route.traffic().messagesSent(), Show::count),
                Column.number("SENT", route -> route.traffic().bytesSent(), Show::bytes),
                Column.<RouteState>number("RECEIVED", route -> route.traffic().bytesReceived(), Show::bytes)
                        .from(96),
                Column.line("SET BY", route -> Line.of(route.variable(), Ink.DIM)));
    }
}
