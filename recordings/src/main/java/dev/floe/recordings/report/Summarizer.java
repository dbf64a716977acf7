package dev.floe.recordings.report;

import dev.floe.engine.text.Text;
import dev.floe.recordings.event.EventSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what matters most in the recordings of Floe's engine, and puts it into sentences. */
final class Summarizer {
    private static final int MAX_OF_A_KIND = 3;
    private static final int MAX_DETAILS = 5;
    private static final double NOTABLE_WAITING = 0.01;
    private static final double NOTABLE_PAUSES = 0.05;
    private static final double NEARLY_ALL = 0.9;
    /** A recording of a healthy job often ends within a shorter wait. */
    private static final long LONG_WAIT_NANOS = 1_000_000_000;

    private static final int MIN_RISES = 4;
    private static final int MIN_GROWTH = 64;

    private record Place(Cause cause, String kind, String site) {}

    private final MergedJob job;
    private final List<Blame.Explained> waits;
    // A snapshot has only the last waits, so they are no share of the run.
    private final boolean isPartial;

    /** Takes the waits, the longest first. */
    Summarizer(MergedJob job, List<Blame.Explained> waits) {
        this.job = job;
        this.waits = waits;
        isPartial = job.ranks().values().stream().anyMatch(log -> log.source().origin() == EventSource.Origin.SNAPSHOT);
    }

    Summary of(
            long threshold, List<Report.Connection> connections, List<Report.Pool> pools, List<Report.Problem> errors) {
        Map<Boolean, List<Report.Problem>> byFault = errors.stream()
                // It is usual for the clients of a service to leave.
                .filter(error -> job.isJob() || !error.kind().equals("peer-closed"))
                .collect(Collectors.partitioningBy(error -> error.kind().startsWith("fault")));
        List<Summary.Finding> findings = Stream.of(
                        problems("fault", byFault.getOrDefault(true, List.of())),
                        unfinished(),
                        waiting(),
                        pauses(),
                        backPressure(connections),
                        pools.stream().flatMap(this::pool).limit(MAX_OF_A_KIND),
                        problems("errors", byFault.getOrDefault(false, List.of())),
                        idle())
                .flatMap(some -> some)
                .toList();
        return new Summary((clients(connections) + " " + overview(threshold)).strip(), findings);
    }

    private String overview(long threshold) {
        if (isPartial) return "This is a snapshot, so only the latest waits are known.";
        String counted = threshold > 0 ? "waits of " + Text.duration(threshold) + " or more" : "recorded waits";
        List<Blame.Explained> busy =
                waits.stream().filter(wait -> !wait.isIdle()).toList();
        String besides = busy.size() < waits.size() ? ", apart from waiting for clients" : "";
        if (busy.isEmpty()) return "There were no " + counted + besides + ".";
        RankTotals times = times(busy);
        job.ranks().forEach((rank, log) -> {
            if (!log.waits.hasSeveralThreads()) times.add(rank, log.waits.droppedNanos());
        });
        long all = job.ranks().keySet().stream().mapToLong(this::run).sum();
        String who = job.isJob()
                ? "The ranks spent %s of their"
                : job.ranks().size() > 1 ? "The processes spent %s of their" : "It spent %s of its";
        return who.formatted(Phrases.percent(Math.min(all, times.total()), all)) + " time in " + counted + besides
                + ".";
    }

    private String clients(List<Report.Connection> connections) {
        Map<Integer, List<Report.Connection>> byServer = connections.stream()
                .filter(connection -> connection.role().equals("client"))
                .collect(Collectors.groupingBy(Report.Connection::rank, TreeMap::new, Collectors.toList()));
        if (byServer.isEmpty()) return "";
        List<Report.Connection> clients =
                byServer.values().stream().flatMap(List::stream).toList();
        long received =
                clients.stream().mapToLong(Report.Connection::messagesReceived).sum();
        Report.Connection busiest =
                Collections.max(clients, Comparator.comparingLong(Report.Connection::messagesReceived));
        return job.namesOf(List.copyOf(byServer.keySet())) + " received " + Text.count(received, "message") + " from "
                + Text.count(clients.size(), "client")
                + (clients.size() > 1 && received > 0
                        ? ", " + Phrases.percent(busiest.messagesReceived(), received) + " of them from "
                                + nameOf(busiest)
                        : "")
                + ".";
    }

    private String nameOf(Report.Connection connection) {
        return connection.peerRank() >= 0
                ? job.nameOf(connection.peerRank())
                : Connections.name(connection.role(), connection.endpoint());
    }

    private Stream<Summary.Finding> problems(String kind, List<Report.Problem> problems) {
        if (problems.isEmpty()) return Stream.empty();
        Report.Problem first = problems.getFirst();
        long count = problems.stream().mapToLong(Report.Problem::count).sum();
        String what = first.kind().startsWith("fault") ? "a " + first.kind() : "an error (" + first.kind() + ")";
        return Stream.of(new Summary.Finding(
                kind,
                job.nameOf(first.rank()) + " had " + what + " " + Phrases.when(Math.max(0, first.atNanos()))
                        + (count > 1 ? ", the first of " + count : ""),
                List.of(Text.firstLine(first.message()))));
    }

    private Stream<Summary.Finding> unfinished() {
        List<Blame.Explained> open = waits.stream()
                .filter(wait -> isLongOpen(wait) && !wait.isIdle())
                .toList();
        if (open.isEmpty()) return Stream.empty();
        List<Integer> waiters = open.stream()
                .map(wait -> wait.operation().rank())
                .distinct()
                .sorted()
                .toList();
        List<Blame.Explained> named =
                open.stream().filter(wait -> wait.waiting().peer() >= 0).toList();
        List<Blame.Explained> forOthers = named.stream()
                .filter(wait ->
                        Collections.binarySearch(waiters, wait.operation().peer()) < 0)
                .toList();
        String whom = !forOthers.isEmpty()
                ? " for " + whom(forOthers, List.of())
                : named.size() == open.size() && waiters.size() > 1 ? " for each other" : "";
        List<String> details = new ArrayList<>();
        for (Blame.Explained wait : open.subList(0, Math.min(MAX_DETAILS, open.size()))) {
            Report.SlowOperation operation = wait.operation();
            details.add(job.nameOf(operation.rank()) + ", for " + Text.duration(operation.nanos())
                    + at(operation.site()) + ": " + operation.operation());
        }
        if (open.size() > MAX_DETAILS) details.add("and " + (open.size() - MAX_DETAILS) + " more");
        details.add("'floe why' on the job, or on a snapshot of it, tells whether that is a deadlock.");
        return Stream.of(new Summary.Finding(
                "unfinished",
                job.namesOf(waiters) + (waiters.size() > 1 ? " were" : " was") + " still waiting" + whom
                        + " when last seen",
                details));
    }

    private static boolean isLongOpen(Blame.Explained wait) {
        return wait.waiting().isUnfinished() && wait.waiting().nanos() >= LONG_WAIT_NANOS;
    }

    private static String at(String site) {
        return site.isEmpty() ? "" : " at " + site;
    }

    private Stream<Summary.Finding> waiting() {
        Map<Place, List<Blame.Explained>> byPlace = waits.stream()
                .filter(wait -> !wait.isIdle() && !wait.waiting().isUnfinished())
                .collect(Collectors.groupingBy(wait -> new Place(
                        wait.cause(), wait.waiting().kind(), wait.waiting().site())));
        return byPlace.values().stream()
                .map(group -> Map.entry(group, times(group)))
                .filter(group -> group.getValue().total() > 0)
                .filter(group -> isPartial
                        || group.getValue().main().stream()
                                .anyMatch(
                                        rank -> Phrases.share(group.getValue().of(rank), run(rank)) >= NOTABLE_WAITING))
                .sorted(Comparator.comparingLong(group -> -group.getValue().total()))
                .limit(MAX_OF_A_KIND)
                .map(group -> waiting(group.getKey(), group.getValue()));
    }

    private Summary.Finding waiting(List<Blame.Explained> group, RankTotals times) {
        Blame.Explained longest = group.getFirst();

        List<Integer> waiters = times.main();
        String place = " in " + longest.waiting().kind() + at(longest.waiting().site());
        String why = switch (longest.cause()) {
            case GC_PAUSE -> place + " because of GC pauses in " + whom(group, List.of());
            case SAFEPOINT -> place + " because of safepoints in " + whom(group, List.of());
            case FREEZE -> place + " because of a freeze of " + whom(group, List.of());
            case BACK_PRESSURE -> place + " because of back pressure from " + whom(group, List.of());
            case TRANSFER -> place + " while the data moved";
            default -> " for " + whom(group, waiters) + place;
        };
        return new Summary.Finding(
                "waiting",
                job.namesOf(waiters) + " waited " + amount(times) + why,
                List.of(
                        Phrases.average(group.size(), "wait", nanos(group))
                                + (group.size() > 1 ? ". The longest, " : ", ")
                                + Phrases.when(longest.operation().atNanos()) + ":",
                        longest.operation().explanation() + "."));
    }

    private static long nanos(List<Blame.Explained> some) {
        return some.stream().mapToLong(wait -> wait.waiting().nanos()).sum();
    }

    /** Those at whom most of these waits began. */
    private String whom(List<Blame.Explained> group, List<Integer> waiters) {
        RankTotals ranks = new RankTotals();
        Map<String, Long> others = new HashMap<>();
        for (Blame.Explained wait : group) {
            if (wait.operation().blamedRank() >= 0)
                ranks.add(
                        wait.operation().blamedRank(),
                        Math.max(1, wait.waiting().nanos()));
            else others.merge(wait.whom(), wait.waiting().nanos(), Long::sum);
        }
        long total = nanos(group);
        List<Integer> main = ranks.main();
        Map.Entry<String, Long> most =
                others.entrySet().stream().max(Map.Entry.comparingByValue()).orElse(Map.entry("", -1L));
        if (ranks.total() <= most.getValue() || main.isEmpty())
            return most.getKey()
                    + (Phrases.share(most.getValue(), total) < NEARLY_ALL && total > 0 ? " and others" : "");
        if (main.size() > 1 && main.equals(waiters)) return "each other";
        return job.namesOf(main) + (Phrases.share(ranks.of(main), total) < NEARLY_ALL ? " and others" : "");
    }

    /** For each rank, the time in which any of its threads was in one of these waits. */
    private RankTotals times(List<Blame.Explained> some) {
        Map<Integer, Spans> byRank = new HashMap<>();
        for (Blame.Explained wait : some)
            byRank.computeIfAbsent(wait.operation().rank(), _ -> new Spans())
                    .add(wait.waiting().start(), wait.waiting().end());
        RankTotals times = new RankTotals();
        byRank.forEach((rank, spans) -> times.add(rank, spans.within(job.log(rank).first, job.log(rank).last)));
        return times;
    }

    private long run(int rank) {
        return job.log(rank).last - job.log(rank).first;
    }

    private String amount(RankTotals times) {
        List<Integer> main = times.main();
        if (isPartial) return Text.duration(times.total()) + (main.size() > 1 ? " in all" : "");
        return Phrases.percents(main.stream().mapToDouble(rank -> Phrases.share(times.of(rank), run(rank))))
                + " of the run";
    }

    private Stream<Summary.Finding> pauses() {
        RankTotals times = new RankTotals();
        job.ranks().forEach((rank, log) -> {
            if (!isPartial && Phrases.share(log.pauses.gcNanos, run(rank)) >= NOTABLE_PAUSES)
                times.add(rank, log.pauses.gcNanos);
        });
        if (times.total() == 0) return Stream.empty();
        long count = times.main().stream()
                .mapToLong(rank -> job.log(rank).pauses.gcCount)
                .sum();
        return Stream.of(new Summary.Finding(
                "pauses",
                job.namesOf(times.main()) + " spent " + amount(times) + " in GC pauses",
                List.of(Phrases.average(count, "pause", times.of(times.main())) + ".")));
    }

    private Stream<Summary.Finding> backPressure(List<Report.Connection> connections) {
        return connections.stream()
                .filter(connection -> connection.heldBack() > 0)
                .sorted(Comparator.comparingLong(Report.Connection::heldBack).reversed())
                .limit(MAX_OF_A_KIND)
                .map(connection -> new Summary.Finding(
                        "back-pressure",
                        nameOf(connection) + " fell behind in receiving what " + job.nameOf(connection.rank())
                                + " sent",
                        List.of("Since the connection was made, that has held back "
                                + Text.count(connection.heldBack(), "send") + ".")));
    }

    private Stream<Summary.Finding> pool(Report.Pool pool) {
        String name = "the pool " + pool.name() + " of " + job.nameOf(pool.rank());
        if (pool.exhausted() > 0)
            return Stream.of(new Summary.Finding(
                    "pool",
                    name + " ran out " + Text.count(pool.exhausted(), "time"),
                    List.of("It has room for " + pool.capacity() + ".")));
        long[] used = pool.history().stream().mapToLong(Report.PoolPoint::inUse).toArray();
        int rises = 0;
        for (int i = 1; i < used.length; i++) {
            if (used[i] < used[i - 1]) return Stream.empty();
            if (used[i] > used[i - 1]) rises++;
        }
        if (rises < Math.max(MIN_RISES, used.length / 2) || used[used.length - 1] - used[0] < MIN_GROWTH)
            return Stream.empty();
        return Stream.of(new Summary.Finding(
                "pool",
                name + " grew from " + used[0] + " to " + used[used.length - 1]
                        + " in use, and no sample shows it fall",
                List.of("That may be a backlog or a leak. 'floe inspect JOB queues' shows what is pending.")));
    }

    private Stream<Summary.Finding> idle() {
        RankTotals times = times(waits.stream().filter(Blame.Explained::isIdle).toList());
        if (times.total() == 0) return Stream.empty();
        return Stream.of(new Summary.Finding(
                "idle",
                "for " + amount(times) + ", a thread of " + job.namesOf(times.main()) + " waited for a client to send",
                List.of("That is idle time, unless the client was in the middle of a request.")));
    }
}
