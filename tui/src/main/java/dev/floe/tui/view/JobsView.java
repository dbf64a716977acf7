package dev.floe.tui.view;

import dev.floe.probes.model.Rates;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.List;

/** Every job. */
public final class JobsView extends ListView<LatestJob> {
    public JobsView(Context context) {
        super(context, watched -> watched.job().id());
    }

    @Override
    String title() {
        return "Jobs " + context.place();
    }

    @Override
    List<Column<LatestJob>> columns() {
        return List.of(
                Column.text("JOB", row -> row.job().name()),
                Column.<LatestJob>text("ID", row -> row.job().id()).from(120),
                Column.number("RANKS", row -> row.job().size(), Formats::exact),
                Column.line("VERDICT", row -> Findings.verdict(row.diagnosis())),
                Column.number("MSG/S", row -> row.trend().rates().messages(), Formats::count),
                Column.number("DATA", row -> row.trend().rates().bytes(), Formats::byteRate),
                Column.number("CPU", row -> row.trend().latestLoad(), load -> load < 0 ? "-" : Formats.percent(load)),
                Column.graph(
                        "HISTORY",
                        row -> row.trend().rates().messages(),
                        (row, width) -> Graphs.sparkline(
                                Formats.series(row.trend().total(), Rates::messages), width, TextStyle.ACCENT)),
                Column.text("PROGRAM", row -> row.job().processes().getFirst().program()));
    }

    @Override
    List<LatestJob> rows() {
        return context.jobs().stream().filter(watched -> !watched.ended()).toList();
    }

    @Override
    String nothing() {
        return "No Floe job is running. Use 'floe watch' or 'floe run', or try 'floe demo'.";
    }

    @Override
    String name(LatestJob row) {
        return "Findings of " + row.job().name();
    }

    @Override
    List<Line> detail(LatestJob row, int width) {
        return Findings.inFull(row.diagnosis(), width);
    }

    @Override
    void drill(LatestJob row) {
        context.openJob(row.job().id());
    }
}
