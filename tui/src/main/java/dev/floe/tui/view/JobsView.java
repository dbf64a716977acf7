package dev.floe.tui.view;

import dev.floe.probes.model.Rates;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import dev.floe.tui.job.LatestJob;
import java.util.List;

/** Every job. */
final class JobsView extends ListView<LatestJob> {
    JobsView(Navigation place) {
        super(place, watched -> watched.job().id(), _ -> -1);
    }

    @Override
    String title() {
        return "Jobs " + place.poller.source().place();
    }

    @Override
    void addColumns(Columns<LatestJob> columns) {
        columns.text("JOB", row -> row.job().name());
        columns.text("ID", row -> row.job().id()).from(120);
        columns.number("RANKS", row -> row.job().size(), Formats::exact);
        columns.line("VERDICT", row -> Findings.verdict(row.diagnosis()));
        columns.number("MSG/S", row -> row.trend().rates().messages(), Formats::count);
        columns.number("DATA", row -> row.trend().rates().bytes(), Formats::byteRate);
        columns.number("CPU", row -> row.trend().latestLoad(), load -> load < 0 ? "-" : Formats.percent(load));
        columns.history(
                row -> row.trend().rates().messages(),
                row -> Formats.series(row.trend().total(), Rates::messages),
                TextStyle.ACCENT);
        columns.text("PROGRAM", row -> row.job().processes().getFirst().program());
    }

    @Override
    List<LatestJob> rows() {
        return place.sample().jobs().stream()
                .filter(watched -> !watched.ended())
                .toList();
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
    void detail(LatestJob row, TextPane pane) {
        Findings.inFull(row.diagnosis(), pane);
    }

    @Override
    void drill(LatestJob row) {
        place.openJob(row.job().id());
    }
}
