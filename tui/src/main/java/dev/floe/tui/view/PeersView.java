package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.PeerHistory;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.RankHistory;
import dev.floe.probes.model.Series;
import dev.floe.probes.model.Traffic;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import dev.floe.tui.job.LatestJob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A service's clients, or a client's servers, each with its own rates and the process at its other end. */
final class PeersView extends ListView<PeersView.Row> {
    /** @param other present if top sees that process too */
    record Row(ProcessState process, PeerHistory peer, Optional<RankHistory> other, List<QueueEntry> queued) {
        EndpointState endpoint() {
            return peer.endpoint();
        }

        Traffic traffic() {
            return endpoint().traffic();
        }

        String otherName() {
            return other.map(RankHistory::process)
                    .map(end -> end.job() + (end.size() > 1 ? ":" + end.rank() : "") + " (pid " + end.pid() + ")")
                    .orElse("");
        }
    }

    private record End(long connection, boolean dialled) {}

    PeersView(Navigation place) {
        super(place, row -> List.of(row.process.rank(), row.peer.key()), row -> row.process.rank());
    }

    @Override
    String title() {
        Set<String> roles = place.processes().stream()
                .flatMap(process -> place.history(process).peers().stream())
                .map(peer -> role(peer.endpoint()))
                .collect(Collectors.toSet());
        return roles.equals(Set.of("Client")) || roles.equals(Set.of("Server"))
                ? roles.iterator().next() + "s"
                : "Connections";
    }

    private static String role(EndpointState endpoint) {
        return endpoint.connection() == 0 ? "Peer" : endpoint.dialled() ? "Server" : "Client";
    }

    @Override
    List<Row> rows() {
        Map<End, Optional<RankHistory>> ends = ends();
        List<Row> rows = new ArrayList<>();
        for (ProcessState process : place.processes()) {
            Map<List<Integer>, List<QueueEntry>> queues = process.queues().stream()
                    .collect(Collectors.groupingBy(entry -> List.of(entry.worker(), entry.peer())));
            for (PeerHistory peer : place.history(process).peers()) {
                EndpointState endpoint = peer.endpoint();
                rows.add(new Row(
                        process,
                        peer,
                        ends.getOrDefault(new End(endpoint.connection(), !endpoint.dialled()), Optional.empty()),
                        queues.getOrDefault(List.of(endpoint.worker(), endpoint.peer()), List.of())));
            }
        }
        rows.sort(Comparator.comparing(row -> !row.endpoint().isOpen()));
        return rows;
    }

    /** Where two connections happen to have one number, neither is named. */
    private Map<End, Optional<RankHistory>> ends() {
        Map<End, Optional<RankHistory>> ends = new HashMap<>();
        for (LatestJob job : place.sample().jobs()) {
            for (RankHistory history : job.trend().histories().values()) {
                for (PeerHistory peer : history.peers()) {
                    End end = new End(
                            peer.endpoint().connection(), peer.endpoint().dialled());
                    if (end.connection != 0) ends.merge(end, Optional.of(history), (_, _) -> Optional.empty());
                }
            }
        }
        return ends;
    }

    @Override
    void addColumns(Columns<Row> columns) {
        if (place.watched().job().size() > 1) columns.id("RANK", row -> row.process.rank(), "-");
        columns.id("PEER", row -> row.endpoint().peer(), "-");
        columns.text("ADDRESS", row -> Formats.address(row.endpoint()));
        if (place.isLive()) {
            columns.number("IN/S", row -> row.peer.rates().messagesReceived(), Formats::count);
            columns.number("OUT/S", row -> row.peer.rates().messagesSent(), Formats::count);
        }
        if (place.drawsHistory())
            columns.history(
                            row -> row.peer.rates().messagesReceived(),
                            row -> row.peer.received().values(),
                            TextStyle.ACCENT)
                    .from(100);
        int totals = place.isLive() ? 120 : 0;
        columns.number("MSG IN", row -> row.traffic().messagesReceived(), Formats::count)
                .from(totals);
        columns.number("MSG OUT", row -> row.traffic().messagesSent(), Formats::count)
                .from(totals);
        columns.number("RECEIVED", row -> row.traffic().bytesReceived(), Formats::bytes)
                .from(140);
        columns.number("SENT", row -> row.traffic().bytesSent(), Formats::bytes).from(140);
        columns.number("QUEUED", row -> row.queued.size(), Formats::exact).from(80);
        columns.line("STATE", row -> Formats.state(row.endpoint()));
        columns.text("PROCESS", Row::otherName);
    }

    @Override
    String nothing() {
        Traffic all = place.processes().stream().map(ProcessState::traffic).reduce(Traffic.NONE, Traffic::plus);
        if (all.equals(Traffic.NONE)) return "No connection has been made yet.";
        return "No connection is open. Earlier ones carried " + all.messagesReceived() + " messages in and "
                + all.messagesSent() + " out.";
    }

    @Override
    String name(Row row) {
        return role(row.endpoint()) + " " + row.endpoint().label().replaceFirst("^endpoint ", "");
    }

    @Override
    List<Chart> charts(Row row) {
        Series times = place.history(row.process).times();
        return List.of(
                Chart.of("Messages received", row.peer.received(), times, Formats::rate, TextStyle.GOOD),
                Chart.of("Messages sent", row.peer.sent(), times, Formats::rate, TextStyle.ACCENT));
    }

    @Override
    void detail(Row row, TextPane pane) {
        EndpointState endpoint = row.endpoint();
        Traffic traffic = endpoint.traffic();
        pane.fact("process", row.otherName());
        row.other.ifPresent(other -> pane.fact("it is", RankView.doing(other)));
        String transport = endpoint.transport().isEmpty() ? "" : ", by " + endpoint.transport();
        pane.fact("state", Formats.state(endpoint).plus(transport));
        pane.fact("cause", endpoint.cause());
        pane.fact("received", Formats.traffic(traffic.messagesReceived(), traffic.bytesReceived()));
        pane.fact("sent", Formats.traffic(traffic.messagesSent(), traffic.bytesSent()));
        if (endpoint.heldBack() + endpoint.linkFull() > 0) {
            String waits = Text.count(endpoint.heldBack(), "send") + " by the peer's budget, " + endpoint.linkFull()
                    + " by a full link";
            pane.fact("held back", waits);
        }
        row.queued.stream()
                .collect(Collectors.groupingBy(QueueEntry::kind, TreeMap::new, Collectors.toList()))
                .forEach((kind, entries) -> pane.fact(
                        kind,
                        entries.size() + ", the oldest for "
                                + Formats.age((double)
                                        row.process.age(entries.getFirst().since()))));
    }
}
