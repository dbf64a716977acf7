package dev.floe.cli.recording;

import dev.floe.cli.kit.Table;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Summary;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The form that a report takes: text for a terminal, or a page. Whatever is empty is left out, with its title. */
interface Layout {
    /** A small plot, which is drawn only where it can be shown. */
    record Figure(String caption, Supplier<String> plot) {}

    void summary(String headline, Summary summary);

    void notes(List<String> notes);

    void list(String title, List<Summary.Finding> items);

    /** The caption, which may be empty, says what the figures rest on. */
    void table(Table table, String caption);

    default void table(Table table) {
        table(table, "");
    }

    /** How many rows of a table are shown. */
    int maxRows();

    default void timeline(Report report) {}

    /** A wide plot, or else the tables that stand in for it. */
    default void plot(String title, Supplier<String> plot, Table... instead) {
        for (Table table : instead) table(table);
    }

    /** Plots that belong to the table before them, the most telling first. */
    default void figures(Stream<Figure> figures) {}
}
