package dev.floe.recordings.report;

import dev.floe.engine.api.FloeException;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.EventSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The logs of one job's ranks, on one clock. */
public final class MergedJob {
    final List<String> notes = new ArrayList<>();
    final Clocks clocks = new Clocks();
    private final List<String> unreadable = new ArrayList<>();
    private final NavigableMap<Integer, RankLog> ranks = new TreeMap<>();
    private final Map<Integer, Set<Integer>> ranksByConnection = new HashMap<>();
    private long start;
    private boolean separate;

    /** Takes the two ends of one flow. */
    interface FlowAction {
        void accept(int from, int to, FlowKey flow, MessageTimes sends, MessageTimes arrivals);
    }

    private MergedJob() {}

    /** Reads each source once. It fails only if none can be read. */
    public static MergedJob read(List<EventSource> sources, DoubleConsumer progress) {
        MergedJob job = new MergedJob();
        List<RankLog> logs = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            int done = i;
            try {
                logs.add(RankLog.read(
                        sources.get(i), sources.size(), part -> progress.accept((done + part) / sources.size())));
            } catch (FloeException e) {
                job.unreadable.add(String.valueOf(e.getMessage()));
            }
        }
        if (logs.isEmpty()) {
            int others = job.unreadable.size() - 1;
            throw new FloeException(
                    job.unreadable.getFirst() + (others == 0 ? "" : " No other file can be read either."));
        }
        job.number(logs);
        job.align();
        return job;
    }

    private void number(List<RankLog> logs) {
        List<Long> pids = logs.stream()
                .map(log -> log.identity().number("pid"))
                .distinct()
                .sorted()
                .toList();
        separate =
                pids.size() > 1 && logs.stream().allMatch(log -> log.identity().number("size") == 1);
        if (separate)
            notes.add(
                    "These processes are not one job. Where a rank is given, they are numbered in the order of their pids.");
        Event newest = Collections.max(
                        logs, Comparator.comparingLong(log -> log.identity().number("startedAt")))
                .identity();
        for (RankLog log : logs) {
            if (separate || log.identity().text("jobId").equals(newest.text("jobId"))) {
                int rank = separate
                        ? pids.indexOf(log.identity().number("pid"))
                        : log.identity().integer("rank");
                // A fault's dump holds a part of what the whole recording holds.
                ranks.merge(rank, log, (one, other) -> one.last >= other.last ? one : other);
            } else {
                notes.add(log.source().name() + " is of an earlier job, and was left out.");
            }
        }
        ranks.forEach((rank, log) -> log.connections
                .all()
                .map(end -> end.connection)
                .filter(FlowKey::isShared)
                .forEach(connection -> ranksByConnection
                        .computeIfAbsent(connection, _ -> new TreeSet<>())
                        .add(rank)));
    }

    private void align() {
        forEachFlow((from, to, _, sends, arrivals) -> sends.pairWith(arrivals, clocks.between(from, to)));
        NavigableMap<Integer, String> hosts = new TreeMap<>();
        ranks.forEach((rank, log) ->
                hosts.put(rank, log.identity().text("bootId") + log.identity().text("host")));
        clocks.solve(hosts);
        start = ranks.entrySet().stream()
                .mapToLong(rank -> rank.getValue().first - clocks.offset(rank.getKey()))
                .min()
                .orElseThrow();
    }

    void forEachFlow(FlowAction action) {
        ranks.forEach((from, sender) -> sender.messages.sends.forEach((flow, sends) -> {
            int to = rankOf(from, flow.peer(), flow.connection());
            MessageTimes arrivals = arrivals(from, to, flow);
            if (arrivals != null) action.accept(from, to, flow, sends, arrivals);
        }));
    }

    /** When a message that one rank sent to another arrived, on the job's clock, if that is known. */
    public OptionalLong arrival(int from, int to, FlowKey flow, long sequence) {
        MessageTimes arrivals = arrivals(from, to, flow);
        OptionalLong own = arrivals == null ? OptionalLong.empty() : arrivals.timeOf(sequence);
        return own.isEmpty() ? own : OptionalLong.of(time(to, own.getAsLong()));
    }

    private @Nullable MessageTimes arrivals(int from, int to, FlowKey flow) {
        RankLog receiver = ranks.get(to);
        if (receiver == null) return null;
        return receiver.messages.arrivals.get(
                new FlowKey(from, flow.connection(), flow.service(), flow.protocol()).atBothEnds());
    }

    /** The rank that one rank's events call {@code peer}, or -1 if that is no rank. */
    public int rankOf(int rank, int peer, int connection) {
        if (connection < 0) return rank;
        if (connection == 0 && separate) return peer == 0 ? rank : -1;
        if (connection == 0) return peer < size() ? peer : -1;
        return ranksByConnection.getOrDefault(connection, Set.of()).stream()
                .filter(other -> other != rank)
                .findFirst()
                .orElse(-1);
    }

    /** The rank that a wait was for, or -1. */
    int awaited(int rank, Waiting wait) {
        int connection =
                log(rank).connections.of(wait).map(end -> end.connection).orElse(wait.connection());
        return rankOf(rank, wait.peer(), connection);
    }

    /** False for a service or its clients, whose rank numbers mean nothing to their users. */
    public boolean isJob() {
        return !separate
                && (size() > 1 || ranks.firstEntry().getValue().connections.isEmpty());
    }

    /** Gives {@code rank 3}, or {@code rpc (pid 4711)}. */
    public String nameOf(int rank) {
        RankLog log = ranks.get(rank);
        return isJob() || log == null
                ? "rank " + rank
                : log.identity().text("job") + " (pid " + log.identity().number("pid") + ")";
    }

    String namesOf(List<Integer> some) {
        if (isJob()) return Phrases.ranks(some);
        return some.size() > 2
                ? some.size() + " processes"
                : some.stream().map(this::nameOf).collect(Collectors.joining(" and "));
    }

    RankLog log(int rank) {
        return Objects.requireNonNull(ranks.get(rank));
    }

    /** Turns a rank's own time into nanoseconds since the job's first event. */
    public long time(int rank, long own) {
        return own - clocks.offset(rank) - start;
    }

    /** The reverse of {@link #time}. */
    long ownTime(int rank, long time) {
        return time + clocks.offset(rank) + start;
    }

    Instant startedAt() {
        return Instant.ofEpochSecond(0, start);
    }

    int size() {
        return Math.max(ranks.firstEntry().getValue().identity().integer("size"), ranks.size());
    }

    public NavigableMap<Integer, RankLog> ranks() {
        return ranks;
    }

    public List<String> unreadable() {
        return unreadable;
    }
}
