package dev.floe.recordings.profile;

import dev.floe.probes.calls.CallSite;
import dev.floe.recordings.report.Cause;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.RankTotals;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The time of all ranks at one call site. */
final class SiteTally {
    /** Of late calls, and of stretches of code, each site keeps this many apart. */
    private static final int MAX_KINDS = 64;

    /** A call and its line, which ranks share. */
    record Place(String call, String location) {
        static final Place OTHERS = new Place("other calls", "");

        static Place of(CallSite site) {
            return new Place(site.name(), site.location());
        }

        @Override
        public String toString() {
            return location.isEmpty() ? call : call + " at " + location;
        }
    }

    /** One rank's part. */
    static final class Cell {
        final SiteTally site;
        long calls;
        long nanos;
        long waitingNanos;
        long unknownNanos;
        int threadsInside;
        int mostThreads = 1;

        private Cell(SiteTally site) {
            this.site = site;
        }
    }

    record LateCall(Cause cause, boolean isLikely, Place place) {}

    static final class Waits {
        final RankTotals waiters = new RankTotals();
        final RankTotals late = new RankTotals();
        long count;
    }

    /** The code between two calls. */
    record Stretch(Place after, Place before) {}

    final Place place;
    final Map<Integer, Cell> cells = new TreeMap<>();
    final Map<LateCall, Waits> waits = new HashMap<>();
    /** The ranks at which the delays began, and the code that they ran meanwhile. */
    final RankTotals origins = new RankTotals();

    final Map<Stretch, RankTotals> stretches = new HashMap<>();
    /** The time between polls that came before the call which they were for, and whose call that was. */
    final RankTotals betweenPolls = new RankTotals();

    final RankTotals polledFor = new RankTotals();

    long bytes;
    long failedPolls;

    SiteTally(Place place) {
        this.place = place;
    }

    Cell cell(int rank) {
        return cells.computeIfAbsent(rank, _ -> new Cell(this));
    }

    void add(int rank, WaitFinder.Wait wait) {
        LateCall key = new LateCall(wait.cause(), wait.isLikely(), Place.of(wait.lateSite()));
        if (waits.size() >= MAX_KINDS && !waits.containsKey(key))
            key = new LateCall(wait.cause(), wait.isLikely(), Place.OTHERS);
        Waits some = waits.computeIfAbsent(key, _ -> new Waits());
        some.count++;
        some.waiters.add(rank, wait.nanos());
        some.late.add(wait.lateRank(), wait.nanos());
        betweenPolls.add(rank, wait.to() - wait.from() - wait.nanos());
        polledFor.add(wait.lateRank(), wait.to() - wait.from() - wait.nanos());
        for (History.Delay delay : wait.origins()) {
            origins.add(delay.rank(), delay.nanos());
            History.Gap gap = delay.gap();
            if (gap == null) continue;
            CallSite after = gap.after();
            Stretch stretch =
                    new Stretch(after == null ? new Place("MPI_Init", "") : Place.of(after), Place.of(gap.before()));
            if (stretches.size() < MAX_KINDS || stretches.containsKey(stretch))
                stretches.computeIfAbsent(stretch, _ -> new RankTotals()).add(delay.rank(), delay.nanos());
        }
    }

    long sum(ToLongFunction<Cell> part) {
        return cells.values().stream().mapToLong(part).sum();
    }

    /** Threads that were there at once share their time, so that it compares with the run. */
    RankTotals byRank(ToLongFunction<Cell> part) {
        RankTotals totals = new RankTotals();
        cells.forEach((rank, cell) -> totals.add(rank, part.applyAsLong(cell) / cell.mostThreads));
        return totals;
    }

    Profile.CallSite summary(long allNanos, boolean withRanks) {
        List<Profile.SiteTime> times = cells.entrySet().stream()
                .filter(cell -> cell.getValue().calls > 0)
                .map(cell -> new Profile.SiteTime(
                        cell.getKey(), cell.getValue().calls, cell.getValue().nanos, cell.getValue().waitingNanos))
                .toList();
        Profile.SiteTime most = times.stream()
                .max(Comparator.comparingLong(Profile.SiteTime::nanos))
                .orElseThrow();
        return new Profile.CallSite(
                place.call,
                place.location,
                Phrases.share(byRank(cell -> cell.nanos).total(), allNanos),
                Phrases.share(byRank(cell -> cell.waitingNanos).total(), allNanos),
                sum(cell -> cell.calls),
                bytes,
                sum(cell -> cell.nanos),
                sum(cell -> cell.waitingNanos),
                sum(cell -> cell.unknownNanos),
                times.size(),
                times.stream().mapToLong(Profile.SiteTime::nanos).min().orElseThrow(),
                most.nanos(),
                most.rank(),
                withRanks ? times : List.of());
    }

    Stream<Profile.Lateness> latenesses() {
        return waits.entrySet().stream()
                .map(entry -> new Profile.Lateness(
                        entry.getKey().cause.label(),
                        entry.getKey().isLikely,
                        entry.getValue().waiters.main(),
                        place.call,
                        place.location,
                        entry.getValue().late.main(),
                        entry.getKey().place.call,
                        entry.getKey().place.location,
                        entry.getValue().count,
                        entry.getValue().waiters.total()));
    }
}
