package dev.floe.cli.recording;

import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Summary;
import java.io.PrintWriter;
import java.util.List;

/** A report for a terminal. */
record ReportText(PrintWriter out, int maxRows, String wholeTablesIn) implements Layout {
    @Override
    public void summary(String headline, Summary summary) {
        line(headline);
        line(summary.overview());
        if (!summary.findings().isEmpty()) out.println();
        int number = 0;
        for (Summary.Finding finding : summary.findings()) {
            out.println(Style.BOLD.of(Text.printable(++number + ". " + finding.text())));
            finding.details().forEach(detail -> line("     " + detail));
        }
    }

    @Override
    public void notes(List<String> notes) {
        if (!notes.isEmpty()) heading("Notes");
        notes.forEach(this::line);
    }

    @Override
    public void list(String title, List<Summary.Finding> items) {
        if (!items.isEmpty()) heading(title);
        for (Summary.Finding item : items) {
            line(item.text());
            item.details().forEach(detail -> line("    " + detail));
        }
    }

    @Override
    public void table(Table table, String caption) {
        if (table.isEmpty()) return;
        heading(table.title());
        if (!caption.isEmpty()) out.println(Style.DIM.of(caption));
        table.slice(0, maxRows).print(out);
        if (table.rows().size() > maxRows)
            line("and " + (table.rows().size() - maxRows) + " more: see " + wholeTablesIn);
    }

    private void heading(String title) {
        out.println();
        out.println(Style.BOLD.of(title));
    }

    private void line(String text) {
        out.println(Text.printable(text));
    }
}
