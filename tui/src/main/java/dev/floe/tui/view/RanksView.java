package dev.floe.tui.view;

import dev.floe.engine.schema.Writer;
import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.model.Doing;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RankHistory;
import dev.floe.probes.model.Rates;
import dev.floe.probes.model.Resources;
import dev.floe.probes.model.Series;
import dev.floe.probes.model.Trend;
import dev.floe.probes.os.CpuList;
import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A job at a glance: its rates, its ranks and its findings. */
final class RanksView extends ListView<ProcessState> {
    private static final int ROOM_FOR_TWO_PANES = 120;
    private static final int SMALLEST_PANE = 4;
    private static final int ROOM_FOR_A_RANK = 9;

    private final PeersView peers;

    RanksView(Navigation place) {
        super(place, process -> List.of(process.rank(), process.pid()), ProcessState::rank);
        peers = new PeersView(place);
    }

    @Override
    String title() {
        List<Integer> missing = place.watched().job().missingRanks();
        return missing.isEmpty() ? "Ranks" : "Ranks (" + Text.ranges(missing) + " not started, ended or elsewhere)";
    }

    @Override
    void addColumns(Columns<ProcessState> columns) {
        boolean spread =
                place.processes().stream().anyMatch(row -> row.reading().isRemote());
        columns.id("RANK", ProcessState::rank, "-");
        columns.id("PID", ProcessState::pid, "-").from(100);
        columns.text("HOST", ProcessState::host).from(spread ? 0 : 200);
        columns.line("STATE", Formats::phase);
        if (place.isLive())
            addOfLiving(columns, "CPU", row -> place.history(row).latestLoad(), Formats::percent);
        else
            addOfLiving(
                    columns,
                    "CPU TIME",
                    row -> row.resources().cpuMillis(),
                    millis -> millis < 0 ? "?" : Formats.age(millis));
        addOfLiving(columns, "RES", row -> row.resources().residentBytes(), Formats::bytes);
        addBinding(columns);
        boolean watched = place.processes().stream().anyMatch(row -> row.writer() == Writer.MONITOR);
        if (watched) addTimeInMpi(columns);
        if (!place.watched().job().isUnwatched()) addTraffic(columns, watched);
        if (place.processes().stream().anyMatch(row -> !row.errorsAndFaults().isEmpty()))
            columns.number("ERRORS", row -> row.errorsAndFaults().size(), Formats::exact, TextStyle.BAD)
                    .from(100);
        columns.figure("FOR", row -> doing(row).millis(), row -> {
            Doing doing = doing(row);
            return Line.of((doing.longer() ? ">" : "") + Formats.age((double) doing.millis()));
        });
        columns.fitted("DOING", (row, width) -> Line.of(shortened(doing(row).text(), width)))
                .ascending(Comparator.comparing(row -> doing(row).text()));
    }

    /** The line says more than the name of a call that is over. */
    private static String shortened(String doing, int width) {
        String text = Formats.withShortSites(doing);
        return width == 0 || text.length() <= width ? text : text.replaceFirst(", after \\S+ at ", " after ");
    }

    private Doing doing(ProcessState row) {
        return place.history(row).doing();
    }

    private static void addOfLiving(
            Columns<ProcessState> columns,
            String heading,
            ToDoubleFunction<ProcessState> value,
            DoubleFunction<String> unit) {
        columns.figure(heading, value, row -> {
            double figure = value.applyAsDouble(row);
            return Line.of(
                    row.phase() == Phase.DEAD ? "-" : unit.apply(figure),
                    figure <= 0 ? TextStyle.DIM : TextStyle.PLAIN);
        });
    }

    private void addBinding(Columns<ProcessState> columns) {
        Set<Integer> sharing = place.watched().diagnosis().findings().stream()
                .filter(finding -> finding.rule().equals("shared-core"))
                .flatMap(finding -> finding.ranks().stream())
                .collect(Collectors.toSet());
        columns.line("BIND", row -> {
            Resources resources = row.resources();
            if (resources.bound())
                return Line.of(resources.cpus(), sharing.contains(row.rank()) ? TextStyle.BAD : TextStyle.PLAIN);
            return Line.of(row.phase() == Phase.DEAD ? "-" : resources.cpus().isEmpty() ? "?" : "none", TextStyle.DIM);
        });
        columns.ascending(Comparator.comparing(ProcessState::host)
                .thenComparingInt(row -> CpuList.parse(row.resources().cpus()).nextSetBit(0)));
    }

    private void addTimeInMpi(Columns<ProcessState> columns) {
        Trend trend = place.watched().trend();
        double median = trend.medianShareInMpi();
        ToDoubleFunction<ProcessState> share = row -> trend.shareInMpi(row).orElse(median);
        columns.figure("IN MPI", share, row -> {
            String percent = trend.shareInMpi(row).isEmpty() ? "" : Math.round(100 * share.applyAsDouble(row)) + "%";
            return trend.isStraggler(row, median) ? Line.of("slow " + percent, TextStyle.WARNING) : Line.of(percent);
        });
        columns.ascending(Comparator.comparingDouble(share));
    }

    /** A watched job's time in MPI takes some of the room of these. */
    private void addTraffic(Columns<ProcessState> columns, boolean watched) {
        int first = watched ? 100 : 0;
        int taken = watched ? 20 : 0;
        if (place.isLive()) {
            ToDoubleFunction<Rates> figure =
                    place.watched().trend().isService() ? Rates::messages : Rates::messagesSent;
            Function<ProcessState, Rates> rates = row -> place.history(row).latestRates();
            ToDoubleFunction<ProcessState> messages = row -> figure.applyAsDouble(rates.apply(row));
            columns.number("MSG/S", messages, Formats::count).from(first);
            columns.number("SENT", row -> rates.apply(row).bytesSent(), Formats::byteRate)
                    .from(110 + taken);
            columns.number("RECEIVED", row -> rates.apply(row).bytesReceived(), Formats::byteRate)
                    .from(160 + taken);
            if (place.isInteractive())
                columns.history(
                                messages,
                                row -> Formats.series(place.history(row).rates(), figure),
                                TextStyle.ACCENT)
                        .from(130 + taken);
            columns.number("TOTAL SENT", row -> row.traffic().bytesSent(), Formats::bytes)
                    .from(watched ? 200 : 190);
        } else {
            columns.number("MESSAGES", row -> row.traffic().messagesSent(), Formats::count)
                    .from(first);
            columns.number("SENT", row -> row.traffic().bytesSent(), Formats::bytes)
                    .from(110 + taken);
            columns.number("RECEIVED", row -> row.traffic().bytesReceived(), Formats::bytes)
                    .from(140 + taken);
        }
        columns.number("QUEUED", row -> row.queues().size(), Formats::exact).from(160);
    }

    @Override
    public List<Line> draw(int width, int height) {
        int wanted = update(width);
        if (height < 10) return table(width, height);
        Diagnosis diagnosis = place.watched().diagnosis();
        int findingsHeight = diagnosis.findings().isEmpty() ? Math.max(3, height / 5) : Math.max(6, height * 2 / 5);
        int tableHeight = Math.min(wanted, height - findingsHeight);
        int chartHeight = Math.min(height - tableHeight - findingsHeight, Math.max(6, height / 5));
        List<Line> lines = new ArrayList<>();
        if (chartHeight >= 4 && place.drawsHistory()) lines.addAll(Chart.row(jobCharts(), width, chartHeight));
        lines.addAll(table(width, tableHeight));
        lines.addAll(below(width, height - lines.size()));
        return lines;
    }

    private List<Chart> jobCharts() {
        Trend trend = place.watched().trend();
        Series times = trend.histories().values().stream()
                .map(RankHistory::times)
                .max(Comparator.comparingInt(Series::length))
                .orElse(Series.EMPTY);
        List<Chart> charts = new ArrayList<>();
        if (!trend.job().isUnwatched()) charts.addAll(Chart.traffic(trend.total(), times, trend.isService()));
        charts.add(Chart.load(trend.load(), times));
        return charts;
    }

    /** The findings come first. The traffic and the selected rank share what they leave. */
    private List<Line> below(int width, int height) {
        Optional<ProcessState> selected = grid.selection().filter(_ -> place.isInteractive());
        boolean beside = width >= ROOM_FOR_TWO_PANES && selected.isPresent();
        int left = beside ? width / 2 : width;
        Diagnosis diagnosis = place.watched().diagnosis();
        List<Line> found = Findings.within(diagnosis, left - Box.SIDES, height - 2);
        int spare = Math.max(0, height - found.size() - 2);
        List<Line> rest = new ArrayList<>(traffic(left, spare, beside || selected.isEmpty()));
        if (!beside && selected.isPresent() && spare - rest.size() >= SMALLEST_PANE)
            rest.addAll(detailPane(selected.get(), width, spare - rest.size()));
        String note = found.size() > height - 2 || diagnosis.findings().size() > 1 ? "w shows all" : "";
        List<Line> lines = new ArrayList<>(Box.of("Findings", note, found, left, height - rest.size()));
        lines.addAll(rest);
        return beside ? Box.beside(lines, detailPane(selected.get(), width - left, height)) : lines;
    }

    /** Takes all of the room if it is alone in it, and otherwise leaves the selected rank some. */
    private List<Line> traffic(int width, int room, boolean alone) {
        Trend trend = place.watched().trend();
        List<Line> pane = List.of();
        if (trend.isService()) {
            int wanted = peers.update(width);
            if (room >= SMALLEST_PANE)
                pane = peers.table(width, alone || room < wanted + SMALLEST_PANE ? room : wanted, false);
        } else if (place.isInteractive() && !trend.job().isUnwatched()) {
            int wanted = Math.min(trend.job().size(), 8) + 5;
            if (room >= wanted + (alone ? 0 : ROOM_FOR_A_RANK))
                pane = new HeatMapView(place, false).draw(width, alone ? room : wanted);
        }
        return pane;
    }

    @Override
    public boolean press(String key) {
        switch (key) {
            case "P" -> grid.sortBy(place.isLive() ? "CPU" : "CPU TIME");
            case "M" -> grid.sortBy("RES");
            default -> {
                return super.press(key);
            }
        }
        return true;
    }

    @Override
    List<ProcessState> rows() {
        return place.processes();
    }

    @Override
    String nothing() {
        return "No rank has a state file.";
    }

    @Override
    String name(ProcessState row) {
        return "Rank " + row.rank();
    }

    @Override
    void detail(ProcessState row, TextPane pane) {
        RankView.summary(place.history(row), pane);
    }

    @Override
    void drill(ProcessState row) {
        place.openRank(row.rank(), Tab.RANKS);
    }
}
