package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A job with its recent rates, the oldest first. The rates are empty until it has been read twice.
 *
 * @param earlier the reading before the last
 */
public record Trend(JobState earlier, JobState job, List<Rates> total, Map<Integer, List<Rates>> byRank) {
    private static final int KEPT = 256;

    public static Trend of(JobState job) {
        return new Trend(job, job, List.of(), Map.of());
    }

    /** The trend after one more reading. */
    public Trend next(JobState later) {
        Map<Integer, List<Rates>> histories = new HashMap<>();
        Rates sum = Rates.NONE;
        for (ProcessState process : later.processes()) {
            Rates rates = sameIn(job, process)
                    .map(before -> Rates.of(process.traffic().since(before.traffic()), before, process))
                    .orElse(Rates.NONE);
            histories.put(process.rank(), append(history(process.rank()), rates));
            sum = sum.plus(rates);
        }
        return new Trend(job, later, append(total, sum), Map.copyOf(histories));
    }

    public List<Rates> history(int rank) {
        return byRank.getOrDefault(rank, List.of());
    }

    public Rates rates() {
        return total.isEmpty() ? Rates.NONE : total.getLast();
    }

    public Rates rates(int rank) {
        return history(rank).isEmpty() ? Rates.NONE : history(rank).getLast();
    }

    /** The share of the time since the reading before that a process has spent inside MPI, or else since its start. */
    public OptionalDouble shareInMpi(ProcessState process) {
        OptionalDouble recent =
                process.timeInMpi().shareSince(sameIn(earlier, process).orElse(process));
        return recent.isPresent() ? recent : process.timeInMpi().share();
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

    private static List<Rates> append(List<Rates> history, Rates latest) {
        List<Rates> longer = new ArrayList<>(history.subList(history.size() < KEPT ? 0 : 1, history.size()));
        longer.add(latest);
        return Collections.unmodifiableList(longer);
    }
}
