package dev.floe.cli.recording;

import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of a report, which the text and the page share. */
final class ReportTables {
    private static final int WIDEST_MATRIX = 6;

    private final Report report;
    private final Map<Integer, String> names;
    private final boolean isJob;

    ReportTables(Report report) {
        this.report = report;
        names = report.ranks().stream().collect(Collectors.toMap(Report.Rank::rank, Report.Rank::name));
        isJob = report.ranks().stream().allMatch(rank -> rank.name().equals("rank " + rank.rank()));
    }

    /** False for a service or its clients, which go by their names and pids. */
    boolean isJob() {
        return isJob;
    }

    String nameOf(int rank) {
        return names.getOrDefault(rank, "rank " + rank);
    }

    /** A table whose first column says whose each row is. */
    private <T> Table byRank(
            String title, String headings, List<T> items, ToIntFunction<T> rank, Function<T, List<Object>> cells) {
        return Table.of(title, (isJob ? ">RANK," : "PROCESS,") + headings, items, item -> {
            List<Object> row = new ArrayList<>(cells.apply(item));
            row.addFirst(isJob ? Integer.toString(rank.applyAsInt(item)) : nameOf(rank.applyAsInt(item)));
            return row;
        });
    }

    /** A total, which may be nothing. */
    static String time(long nanos) {
        return nanos == 0 ? "-" : Text.duration(nanos);
    }

    static String latency(long nanos) {
        return nanos == 0 ? "at once" : Text.duration(nanos);
    }

    static String threshold(Report report) {
        long nanos = report.waitThresholdNanos();
        if (nanos == 0) return "";
        return nanos < 0
                ? "Short waits were not recorded."
                : "Waits of less than " + Text.duration(nanos) + " were not recorded.";
    }

    static String circumstances(Report.SlowOperation wait) {
        return wait.cause() + " " + Phrases.when(wait.atNanos()) + ": " + wait.operation()
                + (wait.site().isEmpty() ? "" : ", called at " + wait.site());
    }

    String headline() {
        String who = isJob
                ? "Job " + report.job() + ": " + Text.count(report.size(), "rank") + ", "
                : (names.size() == 1 ? "Process " + report.ranks().getFirst().name() : names.size() + " processes")
                        + ": ";
        return who + Text.duration(report.nanos()) + " from "
                + report.startTime().replaceFirst("\\.\\d+", "") + ", "
                + Text.count(
                        report.ranks().stream().mapToLong(Report.Rank::events).sum(),
                        report.profile() == null ? "event" : "MPI call");
    }

    Table connections() {
        return byRank(
                "Clients and servers",
                "ITS,AT,STATE,>RECEIVED,>SENT,>HELD BACK,>WAITED FOR IT",
                report.connections(),
                Report.Connection::rank,
                connection -> List.of(
                        connection.role() + (connection.peerRank() < 0 ? "" : " " + nameOf(connection.peerRank())),
                        connection.endpoint(),
                        connection.state().isEmpty() ? "-" : connection.state(),
                        amount(connection.messagesReceived(), connection.bytesReceived()),
                        amount(connection.messagesSent(), connection.bytesSent()),
                        connection.heldBack(),
                        time(connection.waitNanos())));
    }

    private static String amount(long messages, long bytes) {
        return messages == 0 ? "-" : messages + ", " + Text.bytes(bytes);
    }

    Table causes() {
        return Table.of(
                "Waits by cause",
                "CAUSE,>WAITS,>TOTAL",
                report.causes(),
                cause -> List.of(cause.cause(), cause.waits(), time(cause.nanos())));
    }

    Table stragglers() {
        return byRank(
                "Stragglers in collectives",
                ">CAME LAST TO,>OTHERS WAITED,WORST",
                report.stragglers(),
                Report.Straggler::rank,
                last -> List.of(
                        Text.count(last.collectives(), "collective"),
                        time(last.nanos()),
                        time(last.worstNanos()) + " in " + last.worstCollective()));
    }

    /** A matrix for a few ranks, or else the pairs with the most bytes first. */
    static Table traffic(List<Report.Traffic> cells) {
        List<Integer> parties = cells.stream()
                .flatMap(cell -> Stream.of(cell.from(), cell.to()))
                .distinct()
                .sorted()
                .toList();
        if (parties.size() > WIDEST_MATRIX) {
            return Table.of(
                    "Traffic",
                    ">FROM,>TO,>MESSAGES,>BYTES",
                    cells.stream()
                            .sorted(Comparator.comparingLong(Report.Traffic::bytes)
                                    .reversed())
                            .toList(),
                    cell -> List.of(peer(cell.from()), peer(cell.to()), cell.messages(), Text.bytes(cell.bytes())));
        }
        String headings =
                ">FROM" + parties.stream().map(to -> ",>TO " + peer(to)).collect(Collectors.joining());
        return Table.of(
                "Traffic (messages, bytes)",
                headings,
                parties,
                from -> Stream.<Object>concat(
                                Stream.of(peer(from)),
                                parties.stream()
                                        .map(to -> cells.stream()
                                                .filter(cell -> from.equals(cell.from()) && to.equals(cell.to()))
                                                .map(cell -> amount(cell.messages(), cell.bytes()))
                                                .findFirst()
                                                .orElse("-")))
                        .toList());
    }

    static String peer(int rank) {
        return rank < 0 ? "other" : Integer.toString(rank);
    }

    Table sizes() {
        return Table.of(
                "Sizes by protocol",
                "SERVICE,PROTOCOL,>MESSAGES,>BYTES,>SAMPLE,>MIN,>MEDIAN,>P99,>MAX",
                report.protocols(),
                way -> row(
                        List.of(way.service(), way.protocol(), way.messages(), Text.bytes(way.bytes())),
                        way,
                        way.sizes(),
                        Text::bytes));
    }

    Table latencies() {
        List<List<Object>> rows = new ArrayList<>();
        for (Report.Protocol way : report.protocols()) {
            if (way.latencies().count() > 0)
                rows.add(row(
                        List.of(way.service(), way.protocol(), latencyName(way)),
                        way,
                        way.latencies(),
                        ReportTables::latency));
            if (way.transfers().count() > 0)
                rows.add(row(
                        List.of(way.service(), way.protocol(), "data transfer"),
                        way,
                        way.transfers(),
                        ReportTables::latency));
        }
        return Table.of(
                "Latencies by protocol", "SERVICE,PROTOCOL,OF,>SAMPLE,>MIN,>MEDIAN,>P99,>MAX", rows, row -> row);
    }

    static String latencyName(Report.Protocol way) {
        return way.protocol().equals("rendezvous") ? "offer to arrival" : "send to arrival";
    }

    private static List<Object> row(
            List<Object> first, Report.Protocol way, Report.Distribution values, LongFunction<String> unit) {
        List<Object> row = new ArrayList<>(first);
        row.add(values.count() >= way.messages() ? "all" : values.count() + " of " + way.messages());
        for (long value : new long[] {values.min(), values.median(), values.p99(), values.max()})
            row.add(values.count() == 0 ? "-" : unit.apply(value));
        return row;
    }

    Table pools(List<Report.Pool> pools) {
        return byRank(
                "Pools",
                "POOL,>IN USE AT FIRST,>AT LAST,>PEAK,>CAPACITY,>EXHAUSTED",
                pools,
                Report.Pool::rank,
                pool -> List.of(
                        pool.name(),
                        pool.history().size() > 1 ? pool.history().getFirst().inUse() : "-",
                        pool.history().getLast().inUse(),
                        pool.peak(),
                        pool.capacity(),
                        pool.exhausted()));
    }

    Table caches(List<Report.Cache> caches) {
        return byRank(
                "Registration caches",
                "CACHE,>HITS,>MISSES,>EVICTIONS,>INVALIDATIONS",
                caches,
                Report.Cache::rank,
                cache -> List.of(cache.name(), cache.hits(), cache.misses(), cache.evictions(), cache.invalidations()));
    }

    Table errors() {
        return byRank(
                "Errors",
                ">FIRST AT,>COUNT,KIND,MESSAGE",
                report.errors(),
                Report.Problem::rank,
                error -> List.of(
                        error.atNanos() <= 0 ? "the start" : Text.duration(error.atNanos()),
                        error.count(),
                        error.kind(),
                        error.message()));
    }

    Table ranks() {
        return byRank(
                isJob ? "Ranks" : "Processes",
                ">PID,HOST,>EVENTS,>GC PAUSES,>PAUSED",
                report.ranks(),
                Report.Rank::rank,
                rank -> List.of(rank.pid(), rank.host(), rank.events(), rank.gcPauses(), time(rank.gcNanos())));
    }
}
