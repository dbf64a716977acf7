package dev.floe.cli.recording;

import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.os.Text;
import dev.floe.recordings.report.Report;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.stream.Stream;

/** A report for a terminal. */
final class ReportText {
    private static final int WIDEST_MATRIX = 6;
    private static final int MOST_ROWS = 20;

    private ReportText() {}

    static void print(Report report, PrintWriter out) {
        out.println(Text.printable(Grid.headline(report)));
        heading("Slowest operations", out);
        if (report.causes().isEmpty()) out.println("No wait was long enough to be recorded.");
        for (Report.SlowOperation wait : report.slowest()) {
            out.println(Text.printable(wait.explanation()));
            String site = wait.site().isEmpty() ? "" : ", called at " + wait.site();
            out.println(Text.printable(
                    "    " + wait.cause() + " " + when(wait.atNanos()) + ": " + wait.operation() + site));
        }
        Stream.of(
                        Grid.causes(report),
                        Grid.stragglers(report),
                        Grid.errors(report),
                        traffic(report),
                        Grid.sizes(report),
                        Grid.latencies(report),
                        Grid.pools(report),
                        Grid.caches(report),
                        Grid.ranks(report))
                .filter(grid -> !grid.rows().isEmpty())
                .forEach(grid -> print(grid, out));
        if (!report.notes().isEmpty()) heading("Notes", out);
        report.notes().forEach(note -> out.println(Text.printable(note)));
    }

    private static String when(long nanos) {
        return nanos < 0 ? "since " + Text.duration(-nanos) + " before the recording" : "at " + Text.duration(nanos);
    }

    private static Grid traffic(Report report) {
        if (Grid.parties(report).size() <= WIDEST_MATRIX) return Grid.matrix(report);
        return Grid.traffic(report.traffic().stream()
                .sorted(Comparator.comparingLong(Report.Traffic::bytes).reversed())
                .toList());
    }

    private static void print(Grid grid, PrintWriter out) {
        heading(grid.title(), out);
        Table table = new Table(grid.headings().toArray(String[]::new));
        grid.rows().stream().limit(MOST_ROWS).forEach(row -> table.row(row.toArray()));
        table.print(out);
        if (grid.rows().size() > MOST_ROWS)
            out.println("and " + (grid.rows().size() - MOST_ROWS) + " more, which --json and --html show");
    }

    private static void heading(String title, PrintWriter out) {
        out.println();
        out.println(Style.BOLD.of(title));
    }
}
