package dev.floe.tui.view;

import dev.floe.engine.schema.Writer;
import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Rates;
import dev.floe.probes.model.Trend;
import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;

/** A job at a glance: its rates, its ranks and its findings. */
final class RanksView extends ListView<ProcessState> {
    private static final double STRAGGLER_MARGIN = 0.3;
    private static final int ROOM_FOR_TWO_PANES = 140;

    RanksView(Context context) {
        super(context, ProcessState::pid);
    }

    @Override
    String title() {
        List<Integer> missing = context.watched().job().missingRanks();
        return missing.isEmpty() ? "Ranks" : "Ranks (" + Text.ranges(missing) + " not started, ended or elsewhere)";
    }

    @Override
    List<Column<ProcessState>> columns() {
        List<Column<ProcessState>> columns = new ArrayList<>();
        boolean spread =
                context.processes().stream().anyMatch(row -> row.reading().isRemote());
        columns.add(Column.id("RANK", ProcessState::rank, "-"));
        columns.add(Column.id("PID", ProcessState::pid, "-").from(spread ? 100 : 0));
        columns.add(Column.text("HOST", ProcessState::host).from(spread ? 0 : 180));
        columns.add(Column.line("STATE", Formats::phase));
        if (context.processes().stream().anyMatch(row -> row.writer() == Writer.MONITOR)) columns.add(timeInMpi());
        if (!context.watched().job().isUnwatched())
            columns.addAll(context.isLive() ? rateColumns(context.watched().trend()) : totalColumns());
        if (!context.watched().job().isUnwatched())
            columns.add(
                    Column.<ProcessState>number("QUEUED", row -> row.queues().size(), Formats::exact)
                            .from(100));
        columns.add(Column.<ProcessState>number(
                        "ERRORS", row -> row.errorsAndFaults().size(), Formats::exact, TextStyle.BAD)
                .from(120));
        columns.add(Column.line(
                "DOING",
                row -> Line.of(row.activity(), row.activity().equals(row.stage()) ? TextStyle.DIM : TextStyle.PLAIN)));
        return columns;
    }

    /** The others wait in MPI for a straggler, so it is the one that spends far less time there. */
    private Column<ProcessState> timeInMpi() {
        Trend trend = context.watched().trend();
        double median = trend.medianShareInMpi();
        ToDoubleFunction<ProcessState> share = row -> trend.shareInMpi(row).orElse(median);
        BiFunction<ProcessState, Integer, Line> cell = (row, _) -> {
            String percent = trend.shareInMpi(row).isEmpty() ? "" : Math.round(100 * share.applyAsDouble(row)) + "%";
            return share.applyAsDouble(row) < median - STRAGGLER_MARGIN
                    ? Line.of("slow " + percent, TextStyle.WARNING)
                    : Line.of(percent);
        };
        return new Column<>("IN MPI", Column.Kind.NUMBER, cell, Comparator.comparingDouble(share), 0);
    }

    private List<Column<ProcessState>> rateColumns(Trend trend) {
        ToDoubleFunction<ProcessState> messages = row -> trend.rates(row.rank()).messagesSent();
        return List.of(
                Column.number("MSG/S", messages, Formats::count),
                Column.number("SENT", row -> trend.rates(row.rank()).bytesSent(), Formats::byteRate),
                Column.<ProcessState>number(
                                "RECEIVED", row -> trend.rates(row.rank()).bytesReceived(), Formats::byteRate)
                        .from(100),
                Column.graph(
                                "HISTORY",
                                messages,
                                (row, width) -> Graphs.sparkline(
                                        Formats.series(trend.history(row.rank()), Rates::messagesSent),
                                        width,
                                        TextStyle.ACCENT))
                        .from(context.isInteractive() ? 0 : Integer.MAX_VALUE),
                Column.<ProcessState>number("TOTAL SENT", row -> row.traffic().bytesSent(), Formats::bytes)
                        .from(140));
    }

    private static List<Column<ProcessState>> totalColumns() {
        return List.of(
                Column.number("MESSAGES", row -> row.traffic().messagesSent(), Formats::count),
                Column.number("SENT", row -> row.traffic().bytesSent(), Formats::bytes),
                Column.number("RECEIVED", row -> row.traffic().bytesReceived(), Formats::bytes));
    }

    @Override
    public List<Line> draw(int width, int height) {
        int wanted = update(width);
        if (height < 10) return table(width, height);
        Diagnosis diagnosis = context.watched().diagnosis();
        int findingsHeight = diagnosis.findings().isEmpty() ? Math.max(3, height / 5) : Math.max(6, height * 2 / 5);
        int tableHeight = Math.min(wanted, height - findingsHeight);
        int chartHeight = Math.min(height - tableHeight - findingsHeight, Math.max(7, height / 5));
        List<Line> lines = new ArrayList<>();
        if (chartHeight >= 4 && context.isLive() && context.isInteractive()) {
            lines.addAll(Throughput.draw(context.watched().trend().total(), width, chartHeight));
        }
        lines.addAll(table(width, tableHeight));
        lines.addAll(below(diagnosis, width, height - lines.size()));
        return lines;
    }

    private List<Line> below(Diagnosis diagnosis, int width, int height) {
        Optional<ProcessState> shown =
                grid.selection().filter(_ -> width >= ROOM_FOR_TWO_PANES && context.isInteractive());
        int left = shown.isEmpty() ? width : width / 2;
        List<Line> found = Findings.within(diagnosis, left - Box.SIDES, height - 2);
        String note = found.size() > height - 2 || diagnosis.findings().size() > 1 ? "w shows all" : "";
        int mapHeight = context.isInteractive() ? height - Math.max(4, found.size() + 2) : 0;
        if (mapHeight < Math.min(context.watched().job().size(), 8) + 5) mapHeight = 0;
        List<Line> findings = new ArrayList<>(Box.of("Findings", note, found, left, height - mapHeight));
        if (mapHeight > 0) findings.addAll(new TrafficView(context, false).draw(left, mapHeight));
        return shown.map(row -> Box.beside(
                        findings, Box.of(name(row), detail(row, width - left - Box.SIDES), width - left, height)))
                .orElse(findings);
    }

    @Override
    List<ProcessState> rows() {
        return context.processes();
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
    List<Line> detail(ProcessState row, int width) {
        return RankView.summary(row, width);
    }

    @Override
    void drill(ProcessState row) {
        context.openRank(row.rank(), Tab.RANKS);
    }

    @Override
    public OptionalInt selectedRank() {
        return grid.selection().stream().mapToInt(ProcessState::rank).findFirst();
    }
}
