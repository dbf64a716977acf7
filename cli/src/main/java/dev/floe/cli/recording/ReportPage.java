package dev.floe.cli.recording;

import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** A report as one page. It has no script, and its policy lets it load nothing. */
final class ReportPage {
    private static final int MAX_HISTORIES = 24;
    private static final int OPEN_ROWS = 16;
    private static final int PLOTTED_SITES = 6;

    private final StringBuilder page = new StringBuilder();

    private ReportPage() {}

    static String of(Report report) {
        ReportPage writer = new ReportPage();
        writer.head(report);
        writer.body(report);
        return writer.page.append("</body></html>\n").toString();
    }

    /** Gives ASCII alone, so that the page is right in whatever encoding it is printed. */
    static String escape(String text) {
        StringBuilder safe = new StringBuilder();
        Text.printable(text).codePoints().forEach(point -> {
            if (point > '~' || "&<>\"'".indexOf(point) >= 0)
                safe.append("&#").append(point).append(';');
            else safe.appendCodePoint(point);
        });
        return safe.toString();
    }

    private void head(Report report) {
        page.append("""
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                """);
        element("title", "Floe report: " + report.job());
        try (InputStream style = Objects.requireNonNull(ReportPage.class.getResourceAsStream("report.css"))) {
            page.append("<style>\n")
                    .append(new String(style.readAllBytes(), StandardCharsets.UTF_8))
                    .append("</style></head><body>\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void body(Report report) {
        element("h1", "Floe report");
        element("p", ReportTables.headline(report));
        Profile profile = report.profile();
        if (profile == null) engine(report);
        else mpi(report, profile);
    }

    private void mpi(Report report, Profile profile) {
        element("p", ProfileTables.summary(profile));
        if (!profile.findings().isEmpty()) element("h2", "What cost the most time, summed over the ranks");
        page.append("<ol>");
        for (Profile.Finding finding : profile.findings()) {
            page.append("<li>");
            element("strong", finding.text());
            finding.details().forEach(detail -> element("div", detail));
            page.append("</li>");
        }
        page.append("</ol>\n");
        notes(report);
        folded(ReportTables.errors(report));
        element("h2", "Each rank's time");
        page.append(ProfilePlots.ranks(profile));
        element("h2", "Share of the time in MPI, over the run");
        page.append(ProfilePlots.activity(report, profile));
        folded(ProfileTables.sites(profile));
        profile.sites().stream()
                .limit(PLOTTED_SITES)
                .filter(site -> !site.byRank().isEmpty())
                .forEach(site ->
                        figure(site.call() + " at " + site.location() + ", by rank", ProfilePlots.site(report, site)));
        folded(ProfileTables.waits(profile));
        if (!profile.pairs().isEmpty()) {
            element("h2", "Waiting: the time that each row's rank waited for each column's");
            page.append(ProfilePlots.waits(profile));
        }
        folded(ReportTables.causes(report));
        folded(ReportTables.stragglers(report));
        traffic(report);
        folded(ProfileTables.sizes(report));
        for (Report.Protocol way : report.protocols())
            figure(way.protocol() + ": size", Plots.histogram(way.sizes().buckets(), Text::bytes));
        folded(ReportTables.slowest(report));
        folded(ProfileTables.ranks(report, profile, Integer.MAX_VALUE));
    }

    private void notes(Report report) {
        Stream.concat(report.unreadable().stream(), report.notes().stream()).forEach(note -> element("aside", note));
    }

    private void traffic(Report report) {
        if (report.traffic().isEmpty()) return;
        element("h2", "Traffic: bytes from each row's rank to each column's");
        page.append(Plots.traffic(report));
    }

    private void engine(Report report) {
        notes(report);
        if (!report.slowest().isEmpty() || !report.pauses().isEmpty()) {
            element("h2", "Slowest waits and pauses over time");
            page.append(Plots.timeline(report));
        }
        Stream.of(
                        ReportTables.slowest(report),
                        ReportTables.causes(report),
                        ReportTables.stragglers(report),
                        ReportTables.errors(report))
                .forEach(this::table);
        traffic(report);
        table(ReportTables.sizes(report));
        for (Report.Protocol way : report.protocols()) histogram(way, "size", way.sizes(), Text::bytes);
        table(ReportTables.latencies(report));
        for (Report.Protocol way : report.protocols()) {
            histogram(way, ReportTables.latencyName(way), way.latencies(), Text::duration);
            histogram(way, "data transfer", way.transfers(), Text::duration);
        }
        histories(report);
        table(ReportTables.ranks(report));
    }

    private void histories(Report report) {
        table(ReportTables.pools(report));
        report.pools().stream()
                .sorted(Comparator.comparingLong(Report.Pool::peak).reversed())
                .limit(MAX_HISTORIES)
                .forEach(pool -> figure(
                        "rank " + pool.rank() + ", " + pool.name() + ": in use, and capacity (dashed)",
                        Plots.history(
                                report.nanos(),
                                pool.history(),
                                Report.PoolPoint::atNanos,
                                Report.PoolPoint::inUse,
                                Report.PoolPoint::capacity)));
        table(ReportTables.caches(report));
        report.caches().stream()
                .sorted(Comparator.comparingLong(Report.Cache::misses).reversed())
                .limit(MAX_HISTORIES)
                .forEach(cache -> figure(
                        "rank " + cache.rank() + ", " + cache.name() + ": misses, and hits (dashed)",
                        Plots.history(
                                report.nanos(),
                                cache.history(),
                                Report.CachePoint::atNanos,
                                Report.CachePoint::misses,
                                Report.CachePoint::hits)));
    }

    private void histogram(Report.Protocol way, String what, Report.Distribution values, LongFunction<String> unit) {
        if (values.count() > 0)
            figure(way.service() + " " + way.protocol() + ": " + what, Plots.histogram(values.buckets(), unit));
    }

    private void figure(String caption, String plot) {
        page.append("<figure>");
        element("figcaption", caption);
        page.append(plot).append("</figure>\n");
    }

    private void table(Table table) {
        if (table.isEmpty()) return;
        element("h2", table.title());
        rows(table);
    }

    /** A table whose later rows open on a click. */
    private void folded(Table table) {
        int count = table.rows().size();
        table(table.slice(0, OPEN_ROWS));
        if (count <= OPEN_ROWS) return;
        page.append("<details>");
        element("summary", (count - OPEN_ROWS) + " more");
        rows(table.slice(OPEN_ROWS, count));
        page.append("</details>\n");
    }

    private void rows(Table table) {
        page.append("<table>");
        row(table, "th", table.headings());
        table.rows().forEach(cells -> row(table, "td", cells));
        page.append("</table>\n");
    }

    private void row(Table table, String tag, List<String> cells) {
        page.append("<tr>");
        for (int i = 0; i < cells.size(); i++) {
            String style = table.alignsRight(i) ? " class=\"number\"" : "";
            page.append("<" + tag + style + ">" + escape(cells.get(i)) + "</" + tag + ">");
        }
        page.append("</tr>\n");
    }

    private void element(String tag, String text) {
        page.append("<" + tag + ">" + escape(text) + "</" + tag + ">\n");
    }
}
