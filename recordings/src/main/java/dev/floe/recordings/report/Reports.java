package dev.floe.recordings.report;

import dev.floe.probes.model.Traffic;
import dev.floe.recordings.event.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the {@link Report} of a job. */
public final class Reports {
    /** How many waits are kept of a job. Each of the ranks of a JFR recording has an equal part. */
    public static final int MAX_WAITS = 100_000;

    private static final int MIN_PAUSES = 200;

    private final MergedJob job;

    private Reports(MergedJob job) {
        this.job = job;
    }

    /** Lists the {@code top} longest waits, and at least as many pauses. */
    public static Report of(MergedJob job, int top) {
        return new Reports(job).report(top);
    }

    private Report report(int top) {
        List<Blame.Explained> waits = fromEachRank(
                        (rank, log) -> log.waits.all().stream().map(wait -> Blame.explain(job, rank, wait)))
                .sorted(Comparator.comparing(Blame.Explained::isIdle)
                        .thenComparingLong(wait -> -wait.waiting().nanos()))
                .toList();
        List<Report.Connection> connections = fromEachRank(this::connections)
                .sorted(Comparator.comparingLong(
                        connection -> -connection.messagesSent() - connection.messagesReceived()))
                .toList();
        List<Report.Pool> pools = fromEachRank(this::pools).toList();
        List<Report.Problem> errors = fromEachRank(this::errors)
                .sorted(Comparator.comparingLong(Report.Problem::atNanos))
                .toList();
        LongSummaryStatistics thresholds = job.ranks().values().stream()
                .mapToLong(log -> log.waitThreshold)
                .summaryStatistics();
        long threshold = thresholds.getMin() < 0 ? -1 : thresholds.getMax();
        long nanos = fromEachRank((rank, log) -> Stream.of(job.time(rank, log.last)))
                .max(Long::compare)
                .orElseThrow();
        return new Report(
                job.ranks().firstEntry().getValue().identity().text("job"),
                job.size(),
                job.startedAt().toString(),
                nanos,
                new Summarizer(job, waits).of(threshold, connections, pools, errors),
                threshold,
                fromEachRank(this::rank).toList(),
                traffic(),
                connections,
                protocols(),
                waits.stream().limit(top).map(Blame.Explained::operation).toList(),
                causes(waits),
                Stragglers.of(job),
                fromEachRank(this::pauses)
                        .sorted(Comparator.comparingLong(Report.Pause::nanos).reversed())
                        .limit(Math.max(MIN_PAUSES, top))
                        .toList(),
                pools,
                fromEachRank(this::caches).toList(),
                errors,
                Caveats.of(job),
                job.unreadable(),
                null);
    }

    private <T> Stream<T> fromEachRank(BiFunction<Integer, RankLog, Stream<T>> part) {
        return job.ranks().entrySet().stream().flatMap(rank -> part.apply(rank.getKey(), rank.getValue()));
    }

    private Stream<Report.Rank> rank(int rank, RankLog log) {
        Event identity = log.identity();
        return Stream.of(new Report.Rank(
                rank,
                job.nameOf(rank),
                identity.number("pid"),
                identity.text("host"),
                log.source().name(),
                log.events,
                job.clocks.offset(rank),
                log.pauses.gcCount,
                log.pauses.gcNanos));
    }

    private List<Report.Traffic> traffic() {
        Map<List<Integer>, Report.Traffic> cells = new HashMap<>();
        fromEachRank((rank, log) -> log.messages.carried().stream().flatMap(carried -> trafficOf(rank, carried)))
                .filter(cell -> cell.messages() > 0)
                .forEach(cell -> cells.merge(
                        List.of(cell.from(), cell.to()),
                        cell,
                        (one, other) -> new Report.Traffic(
                                one.from(), one.to(), one.messages() + other.messages(), one.bytes() + other.bytes())));
        return cells.values().stream()
                .sorted(Comparator.comparingInt(Report.Traffic::from).thenComparingInt(Report.Traffic::to))
                .toList();
    }

    // A sender's own count stands; its receivers' counts stand in for a sender without a recording.
    private Stream<Report.Traffic> trafficOf(int rank, Messages.Carried carried) {
        int peer = job.rankOf(rank, carried.flow().peer(), carried.flow().connection());
        Traffic all = carried.traffic();
        Report.Traffic sent = new Report.Traffic(rank, peer, all.messagesSent(), all.bytesSent());
        Report.Traffic received = new Report.Traffic(peer, rank, all.messagesReceived(), all.bytesReceived());
        return job.ranks().containsKey(peer) ? Stream.of(sent) : Stream.of(sent, received);
    }

    private List<Report.Protocol> protocols() {
        Map<String, Histogram> latencies = new HashMap<>();
        job.forEachFlow((from, to, flow, sends, arrivals) -> {
            Histogram histogram = latencies.computeIfAbsent(flow.way(), _ -> new Histogram());
            long skew = job.clocks.offset(to) - job.clocks.offset(from);
            sends.pairWith(arrivals, difference -> histogram.add(difference - skew));
        });
        Map<String, List<Messages.Carried>> byWay = fromEachRank((_, log) -> log.messages.carried().stream())
                .filter(carried -> carried.traffic().messagesSent() > 0)
                .collect(Collectors.groupingBy(carried -> carried.flow().way(), TreeMap::new, Collectors.toList()));
        List<Report.Protocol> protocols = new ArrayList<>();
        byWay.forEach((way, flows) -> protocols.add(new Report.Protocol(
                flows.getFirst().flow().service(),
                flows.getFirst().flow().protocol(),
                flows.stream()
                        .mapToLong(carried -> carried.traffic().messagesSent())
                        .sum(),
                flows.stream()
                        .mapToLong(carried -> carried.traffic().bytesSent())
                        .sum(),
                merged(way, messages -> messages.sizes),
                latencies.getOrDefault(way, new Histogram()).summary(),
                merged(way, messages -> messages.transfers))));
        return protocols;
    }

    private Report.Distribution merged(String way, Function<Messages, Map<String, Histogram>> histograms) {
        Histogram all = new Histogram();
        fromEachRank((_, log) ->
                        Stream.ofNullable(histograms.apply(log.messages).get(way)))
                .forEach(all::addAll);
        return all.summary();
    }

    private Stream<Report.Connection> connections(int rank, RankLog log) {
        return log.connections
                .all()
                // The engine still lists the last connections that ended before the recording.
                .filter(end -> end.state.equals("open") || !end.traffic.equals(Traffic.NONE))
                .map(end -> new Report.Connection(
                        rank,
                        end.label,
                        end.role,
                        job.rankOf(rank, end.peer, end.connection),
                        end.state,
                        end.traffic.messagesSent(),
                        end.traffic.bytesSent(),
                        end.traffic.messagesReceived(),
                        end.traffic.bytesReceived(),
                        end.heldBack,
                        end.waits.getCount(),
                        end.waits.getSum()));
    }

    private List<Report.CauseTotal> causes(List<Blame.Explained> waits) {
        CauseTotals totals = new CauseTotals();
        for (Blame.Explained wait : waits)
            totals.add(wait.cause(), 1, wait.waiting().nanos());
        for (RankLog log : job.ranks().values())
            totals.add(Cause.UNEXAMINED, log.waits.dropped(), log.waits.droppedNanos());
        return totals.largestFirst();
    }

    private Stream<Report.Pause> pauses(int rank, RankLog log) {
        return log.pauses
                .all()
                .map(span -> new Report.Pause(
                        rank,
                        job.time(rank, span.start()),
                        span.nanos(),
                        log.pauses.within(span.start(), span.end()).cause().label()));
    }

    private Stream<Report.Pool> pools(int rank, RankLog log) {
        return log.pools.values().stream()
                .filter(series ->
                        series.newest().number("peak") + series.newest().number("exhausted") > 0)
                .map(series -> {
                    Event now = series.newest();
                    List<Report.PoolPoint> history = series.inOrder()
                            .map(sample -> new Report.PoolPoint(
                                    job.time(rank, sample.start()), sample.number("inUse"), sample.number("capacity")))
                            .toList();
                    return new Report.Pool(
                            rank,
                            now.text("name"),
                            now.text("owner"),
                            now.number("peak"),
                            now.number("capacity"),
                            now.number("exhausted"),
                            history);
                });
    }

    private Stream<Report.Cache> caches(int rank, RankLog log) {
        return log.caches.values().stream()
                .filter(series ->
                        series.newest().number("hits") + series.newest().number("misses") > 0)
                .map(series -> {
                    Event now = series.newest();
                    List<Report.CachePoint> history = series.inOrder()
                            .map(sample -> new Report.CachePoint(
                                    job.time(rank, sample.start()),
                                    sample.number("hits"),
                                    sample.number("misses"),
                                    sample.number("bytes")))
                            .toList();
                    return new Report.Cache(
                            rank,
                            now.text("name"),
                            now.number("hits"),
                            now.number("misses"),
                            now.number("evictions"),
                            now.number("invalidations"),
                            history);
                });
    }

    private Stream<Report.Problem> errors(int rank, RankLog log) {
        return log.problems.values().stream()
                .map(problem -> new Report.Problem(
                        rank,
                        job.time(rank, problem.atNanos()),
                        problem.kind(),
                        problem.peer(),
                        problem.count(),
                        problem.message()));
    }
}
