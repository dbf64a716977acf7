package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.ErrorState;
import dev.floe.probes.model.ProcessState;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.Comparator;
import java.util.List;

/** The errors that ranks lived through, and their faults. */
final class ErrorsView extends RankRowsView<ErrorState> {
    ErrorsView(Navigation place) {
        super(
                place,
                "Errors and faults",
                ProcessState::errorsAndFaults,
                error -> List.of(error.kind(), error.peer(), error.firstAt()));
    }

    @Override
    void addColumns(Columns<RankRow<ErrorState>> columns) {
        columns.id("RANK", RankRow::rank, "-");
        columns.line(
                "KIND", row -> Line.of(row.item().kind(), row.item().isFault() ? TextStyle.BAD : TextStyle.WARNING));
        columns.id("PEER", row -> row.item().peer(), "-");
        columns.number("COUNT", row -> row.item().count(), Formats::count);
        columns.number("AGO", row -> row.process().age(row.item().lastAt()), Formats::millis);
        columns.text("MESSAGE", row -> Text.firstLine(row.item().message()));
    }

    // The errors of the other ranks mostly follow from a fault, and would bury it.
    @Override
    List<RankRow<ErrorState>> rows() {
        return super.rows().stream()
                .sorted(Comparator.comparing(row -> !row.item().isFault()))
                .toList();
    }

    @Override
    String nothing() {
        return "No rank has had an error.";
    }

    @Override
    String name(RankRow<ErrorState> row) {
        return "Rank " + row.rank() + ": " + row.item().kind();
    }

    @Override
    void detail(RankRow<ErrorState> row, TextPane pane) {
        ErrorState error = row.item();
        if (error.isFault()) {
            Findings.report(error.report().isBlank() ? error.message() : error.report(), pane);
            return;
        }
        pane.text(error.message(), TextStyle.BOLD);
        String first = Formats.millis((double) row.process().age(error.firstAt()));
        pane.fact("seen", Text.count(error.count(), "time") + ", first " + first + " ago");
    }
}
