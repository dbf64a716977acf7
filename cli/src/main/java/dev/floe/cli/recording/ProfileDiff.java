package dev.floe.cli.recording;

import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.profile.SiteChange;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the time of one MPI job differs from another's. The components' names are the keys of {@code floe diff --json}. */
record ProfileDiff(Run before, Run after, List<SiteChange> sites) {
    private static final int MAX_ROWS = 20;

    /** The times in MPI are means over the ranks. */
    record Run(String job, int size, long nanos, long mpiNanos, long waitingNanos, List<String> notes) {
        static Run of(Report report) {
            Profile profile = Objects.requireNonNull(report.profile());
            int ranks = profile.ranks().size();
            return new Run(
                    report.job(),
                    report.size(),
                    report.nanos(),
                    profile.mpiNanos() / ranks,
                    profile.waitingNanos() / ranks,
                    report.notes());
        }

        void print(String side, PrintWriter out) {
            out.println(Text.printable(side + ": job " + job + ", " + Text.count(size, "rank") + ", "
                    + Text.duration(nanos) + "; a rank spent " + Text.duration(mpiNanos) + " in MPI, "
                    + Phrases.percent(waitingNanos, mpiNanos) + " of it waiting"));
            notes.forEach(note -> out.println(Text.printable("    " + note)));
        }
    }

    static ProfileDiff of(Report first, Report second) {
        return new ProfileDiff(
                Run.of(first),
                Run.of(second),
                SiteChange.between(Objects.requireNonNull(first.profile()), Objects.requireNonNull(second.profile())));
    }

    void print(PrintWriter out) {
        out.println(Style.BOLD.of(Text.printable(answer())));
        out.println();
        before.print("Before", out);
        after.print("After", out);
        if (sites.isEmpty()) return;
        Table table = Table.of(
                "Time in MPI by call site, for the mean rank",
                ">CHANGE,CALL,AT,>BEFORE,>AFTER,>WAITING BEFORE,>WAITING AFTER",
                sites,
                site -> List.of(
                        signed(site.growth()),
                        site.call(),
                        site.location(),
                        time(site.before(), SiteChange.Mean::nanos),
                        time(site.after(), SiteChange.Mean::nanos),
                        time(site.before(), SiteChange.Mean::waitingNanos),
                        time(site.after(), SiteChange.Mean::waitingNanos)));
        new ReportText(out, MAX_ROWS, "--json").table(table);
    }

    private String answer() {
        long growth = after.nanos - before.nanos;
        String length = growth == 0
                ? "Both runs took " + Text.duration(after.nanos) + "."
                : "The second run took " + Text.duration(Math.abs(growth)) + " ("
                        + Phrases.percent(Math.abs(growth), before.nanos) + (growth > 0 ? ") longer." : ") less.");
        long outside = growth - (after.mpiNanos - before.mpiNanos);
        long inside = sites.isEmpty() ? 0 : sites.getFirst().growth();
        if (inside == 0 && outside == 0) return length;
        if (Math.abs(outside) > Math.abs(inside))
            return length + " The largest change for the mean rank is " + signed(outside) + " outside MPI.";
        SiteChange site = sites.getFirst();
        long waiting = waitingOf(site.after()) - waitingOf(site.before());
        return length + " The largest change for the mean rank is " + signed(inside) + " in " + site.call() + " at "
                + site.location()
                + (Phrases.share(waiting * Long.signum(inside), Math.abs(inside)) > 0.5
                        ? ", mostly in waiting for other ranks."
                        : ".");
    }

    private static long waitingOf(SiteChange.@Nullable Mean mean) {
        return mean == null ? 0 : mean.waitingNanos();
    }

    private static String signed(long nanos) {
        return (nanos > 0 ? "+" : "") + ReportTables.time(nanos);
    }

    private static String time(SiteChange.@Nullable Mean mean, Function<SiteChange.Mean, Long> part) {
        return mean == null ? "not called" : ReportTables.time(part.apply(mean));
    }
}
