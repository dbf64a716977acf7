package dev.floe.cli.recording;

import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Summary;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** What a report says, and in which order: the answer, then its evidence. */
final class ReportOutline {
    private static final int PLOTTED_SITES = 6;

    private final Report report;
    private final int top;
    private final Layout layout;
    private final ReportTables tables;

    private ReportOutline(Report report, int top, Layout layout) {
        this.report = report;
        this.top = top;
        this.layout = layout;
        tables = new ReportTables(report);
    }

    /** Lists only the {@code top} longest of the report's waits. */
    static void write(Report report, int top, Layout layout) {
        ReportOutline outline = new ReportOutline(report, top, layout);
        layout.summary(outline.tables.headline(), report.summary());
        layout.timeline(report);
        // What is missing bears on all that follows.
        layout.notes(Stream.concat(report.unreadable().stream(), report.notes().stream())
                .toList());
        layout.table(outline.tables.errors());
        Profile profile = report.profile();
        if (profile == null) outline.engine();
        else outline.mpi(profile);
    }

    private void engine() {
        layout.table(
                tables.connections(),
                "RECEIVED and SENT give messages and bytes. HELD BACK counts sends that met back pressure.");
        longestWaits();
        causes();
        layout.table(tables.stragglers());
        traffic();
        layout.table(tables.sizes(), sampling());
        layout.figures(report.protocols().stream()
                .flatMap(way -> histogram(way.service() + " " + way.protocol() + ": size", way.sizes(), Text::bytes)));
        boolean hasZero = report.protocols().stream()
                .anyMatch(way -> way.latencies().count() > 0 && way.latencies().min() == 0);
        layout.table(
                tables.latencies(),
                (sampling() + (hasZero ? " \"At once\" is before the send was timed." : "")).strip());
        layout.figures(report.protocols().stream()
                .flatMap(way -> Stream.concat(
                        histogram(
                                way.service() + " " + way.protocol() + ": " + ReportTables.latencyName(way),
                                way.latencies(),
                                ReportTables::latency),
                        histogram(
                                way.service() + " " + way.protocol() + ": data transfer",
                                way.transfers(),
                                ReportTables::latency))));
        pools();
        caches();
        layout.table(tables.ranks());
    }

    private void mpi(Profile profile) {
        layout.plot("Each rank's time", () -> ProfilePlots.ranks(profile));
        layout.plot("Share of the time in MPI, over the run", () -> ProfilePlots.activity(report, profile));
        layout.table(
                ProfileTables.sites(profile),
                "MIN, MEAN and MAX compare the ranks' total times at a site, and not single calls.");
        layout.figures(profile.sites().stream()
                .limit(PLOTTED_SITES)
                .filter(site -> !site.byRank().isEmpty())
                .map(site -> new Layout.Figure(
                        site.call() + " at " + site.location() + ", by rank", () -> ProfilePlots.site(report, site))));
        layout.table(ProfileTables.waits(profile));
        if (!profile.pairs().isEmpty())
            layout.plot(
                    "Waiting: the time that each row's rank waited for each column's",
                    () -> ProfilePlots.waits(profile));
        layout.table(ProfileTables.ranks(report, profile, layout.maxRows()));
        causes();
        layout.table(tables.stragglers());
        traffic();
        layout.table(ProfileTables.sizes(report));
        layout.figures(report.protocols().stream()
                .flatMap(way -> histogram(way.protocol() + ": size", way.sizes(), Text::bytes)));
        longestWaits();
    }

    private void longestWaits() {
        layout.list(
                "Longest waits",
                report.slowest().stream()
                        .limit(top)
                        .map(wait -> report.profile() == null
                                ? new Summary.Finding(
                                        wait.cause(), wait.explanation(), List.of(ReportTables.circumstances(wait)))
                                : new Summary.Finding(
                                        wait.cause(),
                                        Phrases.when(wait.atNanos()) + ", " + wait.explanation(),
                                        List.of()))
                        .toList());
    }

    private void causes() {
        layout.table(tables.causes(), ReportTables.threshold(report));
    }

    private void traffic() {
        // The table of connections tells apart what the matrix could only call "other".
        List<Report.Traffic> cells = report.traffic().stream()
                .filter(cell -> report.connections().isEmpty() || (cell.from() >= 0 && cell.to() >= 0))
                .toList();
        if (!cells.isEmpty() && tables.isJob())
            layout.plot(
                    "Traffic: bytes from each row's rank to each column's",
                    () -> Plots.traffic(cells),
                    ReportTables.traffic(cells));
    }

    /** Says so if the distributions are not of all messages. */
    private String sampling() {
        boolean isWhole = report.protocols().stream()
                .allMatch(way -> way.sizes().count() >= way.messages()
                        && (way.latencies().count() == 0 || way.latencies().count() >= way.messages()));
        return isWhole ? "" : "MIN, MEDIAN, P99 and MAX are of the SAMPLE, and not of all messages.";
    }

    private static Stream<Layout.Figure> histogram(
            String caption, Report.Distribution values, LongFunction<String> unit) {
        return values.count() == 0
                ? Stream.empty()
                : Stream.of(new Layout.Figure(
                        caption + ", of " + Text.count(values.count(), "message"),
                        () -> Plots.histogram(values.buckets(), unit)));
    }

    private void pools() {
        List<Report.Pool> pools = report.pools().stream()
                .sorted(Comparator.comparingLong(Report.Pool::peak).reversed())
                .toList();
        layout.table(
                tables.pools(pools),
                "The use is sampled. PEAK and EXHAUSTED are exact, and count from the start of the process.");
        layout.figures(pools.stream()
                .filter(pool -> pool.history().size() > 1)
                .map(pool -> new Layout.Figure(
                        tables.nameOf(pool.rank()) + ", " + pool.name() + ": in use, and the peak (dashed)",
                        () -> Plots.history(
                                report.nanos(),
                                pool.history(),
                                Report.PoolPoint::atNanos,
                                Report.PoolPoint::inUse,
                                _ -> pool.peak()))));
    }

    private void caches() {
        List<Report.Cache> caches = report.caches().stream()
                .sorted(Comparator.comparingLong(Report.Cache::misses).reversed())
                .toList();
        layout.table(tables.caches(caches), "The counts run from the start of the process.");
        layout.figures(caches.stream()
                .filter(cache -> cache.history().size() > 1)
                .map(cache -> new Layout.Figure(
                        tables.nameOf(cache.rank()) + ", " + cache.name() + ": misses, and hits (dashed)",
                        () -> Plots.history(
                                report.nanos(),
                                cache.history(),
                                Report.CachePoint::atNanos,
                                Report.CachePoint::misses,
                                Report.CachePoint::hits))));
    }
}
