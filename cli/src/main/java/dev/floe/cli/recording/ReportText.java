package dev.floe.cli.recording;

import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.stream.Stream;

/** A report for a terminal. */
final class ReportText {
    private static final int WIDEST_MATRIX = 6;
    private static final int MAX_ROWS = 20;
    private static final int PROFILE_ROWS = 10;

    private ReportText() {}

    static void print(Report report, PrintWriter out) {
        out.println(Text.printable(ReportTables.headline(report)));
        Profile profile = report.profile();
        if (profile == null) engine(report, out);
        else mpi(report, profile, out);
    }

    private static void engine(Report report, PrintWriter out) {
        heading("Slowest operations", out);
        if (report.causes().isEmpty()) out.println("No wait was long enough to be recorded.");
        slowest(report, out);
        print(
                out,
                MAX_ROWS,
                ReportTables.causes(report),
                ReportTables.stragglers(report),
                ReportTables.errors(report),
                traffic(report),
                ReportTables.sizes(report),
                ReportTables.latencies(report),
                ReportTables.pools(report),
                ReportTables.caches(report),
                ReportTables.ranks(report));
        notes(report, out);
    }

    private static void mpi(Report report, Profile profile, PrintWriter out) {
        out.println(ProfileTables.summary(profile));
        if (!profile.findings().isEmpty()) heading("What cost the most time, summed over the ranks", out);
        int number = 0;
        for (Profile.Finding finding : profile.findings()) {
            out.println(Text.printable(++number + ". " + finding.text()));
            finding.details().forEach(detail -> out.println(Text.printable("     " + detail)));
        }
        // What is missing bears on all that follows.
        notes(report, out);
        print(
                out,
                PROFILE_ROWS,
                ReportTables.errors(report),
                ProfileTables.sites(profile),
                ProfileTables.waits(profile));
        print(out, MAX_ROWS, ProfileTables.ranks(report, profile, MAX_ROWS));
        print(out, PROFILE_ROWS, ReportTables.stragglers(report), traffic(report), ProfileTables.sizes(report));
        if (!report.slowest().isEmpty()) heading("Longest waits", out);
        report.slowest().forEach(wait -> out.println(Text.printable(when(wait.atNanos()) + ", " + wait.explanation())));
    }

    private static void slowest(Report report, PrintWriter out) {
        for (Report.SlowOperation wait : report.slowest()) {
            out.println(Text.printable(wait.explanation()));
            String site = wait.site().isEmpty() ? "" : ", called at " + wait.site();
            out.println(Text.printable(
                    "    " + wait.cause() + " " + when(wait.atNanos()) + ": " + wait.operation() + site));
        }
    }

    private static void notes(Report report, PrintWriter out) {
        if (!report.notes().isEmpty()) heading("Notes", out);
        report.notes().forEach(note -> out.println(Text.printable(note)));
    }

    private static String when(long nanos) {
        return nanos < 0 ? "since " + Text.duration(-nanos) + " before the recording" : "at " + Text.duration(nanos);
    }

    private static Table traffic(Report report) {
        if (ReportTables.parties(report).size() <= WIDEST_MATRIX) return ReportTables.matrix(report);
        return ReportTables.traffic(report.traffic().stream()
                .sorted(Comparator.comparingLong(Report.Traffic::bytes).reversed())
                .toList());
    }

    private static void print(PrintWriter out, int rows, Table... tables) {
        Stream.of(tables)
                .filter(table -> !table.isEmpty())
                .forEach(table -> print(table, rows, "--json and --html show", out));
    }

    static void print(Table table, int rows, String others, PrintWriter out) {
        heading(table.title(), out);
        table.slice(0, rows).print(out);
        if (table.rows().size() > rows) out.println("and " + (table.rows().size() - rows) + " more, which " + others);
    }

    private static void heading(String title, PrintWriter out) {
        out.println();
        out.println(Style.BOLD.of(title));
    }
}
