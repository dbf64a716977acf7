package dev.floe.probes.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A job with its last {@value Series#KEPT} readings, the oldest first. The rates are empty until it has been read twice.
 *
 * @param earlier the reading before the last
 * @param load how many CPUs its ranks kept busy
 */
public record Trend(
        JobState earlier, JobState job, List<Rates> total, Series load, Map<ProcessKey, RankHistory> histories) {
    private static final double STRAGGLER_MARGIN = 0.3;

    /** Two processes may claim one rank, and two hosts may have one pid. */
    record ProcessKey(int rank, long pid) {
        static ProcessKey of(ProcessState process) {
            return new ProcessKey(process.rank(), process.pid());
        }
    }

    public static Trend of(JobState job) {
        Map<ProcessKey, RankHistory> histories = new HashMap<>();
        job.processes().forEach(process -> histories.put(ProcessKey.of(process), RankHistory.of(process)));
        return new Trend(job, job, List.of(), Series.EMPTY, histories);
    }

    /** The trend after one more reading. */
    public Trend next(JobState later) {
        Map<ProcessKey, RankHistory> longer = new HashMap<>();
        Rates sum = Rates.NONE;
        double busy = -1;
        for (ProcessState process : later.processes()) {
            RankHistory before = histories.get(ProcessKey.of(process));
            RankHistory history = before == null ? RankHistory.of(process) : before.next(process);
            longer.put(ProcessKey.of(process), history);
            sum = sum.plus(history.latestRates());
            if (history.latestLoad() >= 0) busy = Math.max(0, busy) + history.latestLoad();
        }
        return new Trend(job, later, Rates.append(total, sum), load.plus(busy), longer);
    }

    /** Takes a process of the last reading. */
    public RankHistory history(ProcessState process) {
        return Objects.requireNonNull(histories.get(ProcessKey.of(process)));
    }

    public Rates rates() {
        return total.isEmpty() ? Rates.NONE : total.getLast();
    }

    /** -1 if it is not known. */
    public double latestLoad() {
        return load.length() == 0 ? -1 : load.last();
    }

    /** Whether its messages go to and come from clients or servers, rather than other ranks. */
    public boolean isService() {
        return job.processes().stream()
                        .anyMatch(process -> !history(process).peers().isEmpty()
                                || process.workers().stream().anyMatch(WorkerState::isListening)
                                || process.stage().equals("standalone"))
                && job.processes().stream()
                        .allMatch(process -> process.endpointsByRank().values().stream()
                                .allMatch(endpoint -> endpoint.traffic().messagesSent() == 0));
    }

    /** Empty for a process that is not watched. */
    public OptionalDouble shareInMpi(ProcessState process) {
        return history(process).samples().share();
    }

    /** The others wait in MPI for a straggler, so it is one that spends far less time there than the median rank. */
    public boolean isStraggler(ProcessState process, double medianShare) {
        double margin = Math.max(STRAGGLER_MARGIN, history(process).samples().noise(medianShare));
        return shareInMpi(process).orElse(medianShare) < medianShare - margin;
    }

    /** Of two middle ranks, the higher share. */
    public double medianShareInMpi() {
        double[] shares = job.processes().stream()
                .flatMapToDouble(process -> shareInMpi(process).stream())
                .sorted()
                .toArray();
        return shares.length == 0 ? 0 : shares[shares.length / 2];
    }

    /** The latest rates of a process with each rank that it has talked to. */
    public Map<Integer, Rates> ratesByPeer(ProcessState process) {
        ProcessState before = sameIn(earlier, process).orElse(process);
        Map<Integer, EndpointState> old = before.endpointsByRank();
        Map<Integer, Rates> rates = new HashMap<>();
        process.endpointsByRank().forEach((peer, endpoint) -> {
            EndpointState was = old.get(peer);
            Traffic moved = endpoint.traffic().since(was == null ? Traffic.NONE : was.traffic());
            rates.put(peer, Rates.of(moved, before, process));
        });
        return rates;
    }

    private static Optional<ProcessState> sameIn(JobState job, ProcessState process) {
        return job.rank(process.rank()).filter(other -> other.pid() == process.pid());
    }
}
