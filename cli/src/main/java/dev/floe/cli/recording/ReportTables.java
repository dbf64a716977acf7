package dev.floe.cli.recording;

import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of a report, which the text and the page share. */
final class ReportTables {
    private ReportTables() {}

    static String headline(Report report) {
        return "Job " + report.job() + ": " + Text.count(report.size(), "rank") + ", " + Text.duration(report.nanos())
                + " from " + report.startTime().replaceFirst("\\.\\d+", "") + ", "
                + Text.count(
                        report.ranks().stream().mapToLong(Report.Rank::events).sum(),
                        report.profile() == null ? "event" : "MPI call");
    }

    static Table slowest(Report report) {
        return Table.of(
                "Slowest operations",
                ">AT,CAUSE,WHAT HAPPENED,OPERATION,CALLED AT",
                report.slowest(),
                wait -> List.of(
                        Text.duration(wait.atNanos()),
                        wait.cause(),
                        wait.explanation(),
                        wait.operation(),
                        wait.site()));
    }

    static Table causes(Report report) {
        return Table.of(
                "Time in recorded waits",
                "CAUSE,>WAITS,>TOTAL",
                report.causes(),
                cause -> List.of(cause.cause(), cause.waits(), Text.duration(cause.nanos())));
    }

    static Table stragglers(Report report) {
        return Table.of(
                "Stragglers in collectives",
                ">RANK,>CAME LAST TO,>OTHERS WAITED,WORST",
                report.stragglers(),
                last -> List.of(
                        last.rank(),
                        Text.count(last.collectives(), "collective"),
                        Text.duration(last.nanos()),
                        Text.duration(last.worstNanos()) + " in " + last.worstCollective()));
    }

    static Table traffic(List<Report.Traffic> cells) {
        return Table.of(
                "Traffic",
                ">FROM,>TO,>MESSAGES,>BYTES",
                cells,
                cell -> List.of(peer(cell.from()), peer(cell.to()), cell.messages(), Text.bytes(cell.bytes())));
    }

    /** The ranks that sent or received, and -1 for other peers. */
    static List<Integer> parties(Report report) {
        return report.traffic().stream()
                .flatMap(cell -> Stream.of(cell.from(), cell.to()))
                .distinct()
                .sorted()
                .toList();
    }

    static Table matrix(Report report) {
        List<Integer> parties = parties(report);
        String headings =
                ">FROM" + parties.stream().map(to -> ",>TO " + peer(to)).collect(Collectors.joining());
        return Table.of(
                "Traffic (messages, bytes)",
                headings,
                parties,
                from -> Stream.<Object>concat(
                                Stream.of(peer(from)),
                                parties.stream()
                                        .map(to -> report.traffic().stream()
                                                .filter(cell -> from.equals(cell.from()) && to.equals(cell.to()))
                                                .map(cell -> cell.messages() + ", " + Text.bytes(cell.bytes()))
                                                .findFirst()
                                                .orElse("-")))
                        .toList());
    }

    static String peer(int rank) {
        return rank < 0 ? "other" : Integer.toString(rank);
    }

    static Table sizes(Report report) {
        return Table.of(
                "Sizes by protocol",
                "SERVICE,PROTOCOL,>MESSAGES,>BYTES,>RECORDED,>MIN,>MEDIAN,>P99,>MAX",
                report.protocols(),
                way -> row(
                        List.of(way.service(), way.protocol(), way.messages(), Text.bytes(way.bytes())),
                        way.sizes(),
                        Text::bytes));
    }

    static Table latencies(Report report) {
        List<List<Object>> rows = new ArrayList<>();
        for (Report.Protocol way : report.protocols()) {
            if (way.latencies().count() > 0)
                rows.add(
                        row(List.of(way.service(), way.protocol(), latencyName(way)), way.latencies(), Text::duration));
            if (way.transfers().count() > 0)
                rows.add(row(List.of(way.service(), way.protocol(), "data transfer"), way.transfers(), Text::duration));
        }
        return Table.of(
                "Latencies by protocol", "SERVICE,PROTOCOL,OF,>RECORDED,>MIN,>MEDIAN,>P99,>MAX", rows, row -> row);
    }

    static String latencyName(Report.Protocol way) {
        return way.protocol().equals("rendezvous") ? "offer to arrival" : "send to arrival";
    }

    private static List<Object> row(List<Object> first, Report.Distribution values, LongFunction<String> unit) {
        List<Object> row = new ArrayList<>(first);
        row.add(values.count());
        for (long value : new long[] {values.min(), values.median(), values.p99(), values.max()})
            row.add(values.count() == 0 ? "-" : unit.apply(value));
        return row;
    }

    static Table pools(Report report) {
        return Table.of(
                "Pools",
                ">RANK,POOL,>PEAK,>CAPACITY,>EXHAUSTED,IN USE OVER TIME",
                report.pools(),
                pool -> List.of(
                        pool.rank(),
                        pool.name(),
                        pool.peak(),
                        pool.capacity(),
                        pool.exhausted(),
                        course(pool.history(), Report.PoolPoint::inUse)));
    }

    static Table caches(Report report) {
        return Table.of(
                "Registration caches",
                ">RANK,CACHE,>HITS,>MISSES,>EVICTIONS,>INVALIDATIONS,MISSES OVER TIME",
                report.caches(),
                cache -> List.of(
                        cache.rank(),
                        cache.name(),
                        cache.hits(),
                        cache.misses(),
                        cache.evictions(),
                        cache.invalidations(),
                        course(cache.history(), Report.CachePoint::misses)));
    }

    /** The highest value in each of a few equal parts of a history. */
    private static <T> String course(List<T> history, ToLongFunction<T> value) {
        int parts = Math.min(8, history.size());
        return IntStream.range(0, parts)
                .mapToObj(part -> history.subList(part * history.size() / parts, (part + 1) * history.size() / parts))
                .map(points ->
                        Long.toString(points.stream().mapToLong(value).max().orElse(0)))
                .collect(Collectors.joining(" "));
    }

    static Table errors(Report report) {
        return Table.of(
                "Errors",
                ">RANK,>AT,>COUNT,KIND,MESSAGE",
                report.errors(),
                error -> List.of(
                        error.rank(), Text.duration(error.atNanos()), error.count(), error.kind(), error.message()));
    }

    static Table ranks(Report report) {
        return Table.of(
                "Ranks",
                ">RANK,>PID,HOST,>EVENTS,>GC PAUSES,>PAUSED",
                report.ranks(),
                rank -> List.of(
                        rank.rank(),
                        rank.pid(),
                        rank.host(),
                        rank.events(),
                        rank.gcPauses(),
                        Text.duration(rank.gcNanos())));
    }
}
