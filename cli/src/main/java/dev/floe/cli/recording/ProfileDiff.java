package dev.floe.cli.recording;

import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.profile.SiteChange;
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
                    + Text.duration(waitingNanos) + " of it waiting"));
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
        before.print("Before", out);
        after.print("After", out);
        if (sites.isEmpty()) return;
        Table table = Table.of(
                "Time in MPI by call site, for the mean rank",
                ">CHANGE,CALL,AT,>BEFORE,>AFTER,>WAITING BEFORE,>WAITING AFTER",
                sites,
                site -> List.of(
                        (site.growth() > 0 ? "+" : "") + Text.duration(site.growth()),
                        site.call(),
                        site.location(),
                        time(site.before(), SiteChange.Mean::nanos),
                        time(site.after(), SiteChange.Mean::nanos),
                        time(site.before(), SiteChange.Mean::waitingNanos),
                        time(site.after(), SiteChange.Mean::waitingNanos)));
        ReportText.print(table, MAX_ROWS, "--json shows", out);
    }

    private static String time(SiteChange.@Nullable Mean mean, Function<SiteChange.Mean, Long> part) {
        return mean == null ? "-" : Text.duration(part.apply(mean));
    }
}
