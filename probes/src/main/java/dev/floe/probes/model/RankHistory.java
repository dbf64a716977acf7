package dev.floe.probes.model;

import java.util.List;

/**
 * One process over the last readings, the oldest first. Rates and load begin with its second reading.
 *
 * @param times of the readings
 * @param load how many CPUs it kept busy; -1 where that is not known, as for its resident bytes
 */
public record RankHistory(
        ProcessState process,
        Doing doing,
        Series times,
        List<Rates> rates,
        Series load,
        Series resident,
        MpiSamples samples,
        List<PoolHistory> pools,
        List<CacheHistory> caches,
        List<PeerHistory> peers) {
    static RankHistory of(ProcessState process) {
        Series times = Series.EMPTY.plus((double) process.reading().readAt());
        return new RankHistory(
                process,
                Doing.of(process),
                times,
                List.of(),
                Series.EMPTY,
                Series.EMPTY.plus((double) process.resources().residentBytes()),
                MpiSamples.NONE.plus(process),
                PoolHistory.after(List.of(), process, times),
                CacheHistory.after(List.of(), process, times),
                PeerHistory.after(List.of(), process, process));
    }

    RankHistory next(ProcessState later) {
        long elapsed = later.reading().readAt() - process.reading().readAt();
        Series longer = times.plus((double) later.reading().readAt());
        Rates latest = Rates.of(later.traffic().since(process.traffic()), process, later);
        Resources resources = later.resources();
        double busy = resources.loadSince(process.resources());
        return new RankHistory(
                later,
                doing.next(later, busy, elapsed, latest.messages() > 0, rates.isEmpty()),
                longer,
                Rates.append(rates, latest),
                load.plus(busy),
                resident.plus((double) resources.residentBytes()),
                samples.plus(later),
                PoolHistory.after(pools, later, longer),
                CacheHistory.after(caches, later, longer),
                PeerHistory.after(peers, process, later));
    }

    public Rates latestRates() {
        return rates.isEmpty() ? Rates.NONE : rates.getLast();
    }

    /** -1 if it is not known. */
    public double latestLoad() {
        return load.length() == 0 ? -1 : load.last();
    }
}
