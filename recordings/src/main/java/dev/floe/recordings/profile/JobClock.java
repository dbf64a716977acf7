package dev.floe.recordings.profile;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.CallLog;
import dev.floe.recordings.report.Phrases;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Turns the times of each log into nanoseconds since the first rank left {@code MPI_Init}. */
final class JobClock {
    // A time namespace gives processes of one host different clocks.
    private static final long SAME_CLOCK_NANOS = 100_000_000;

    /** The log that began first on each clock. */
    private final List<CallLog> firsts = new ArrayList<>();

    private final int[] clockOfRank;
    private final HostClocks clocks;
    private long start;

    JobClock(List<CallLog> logs, ToLongFunction<CallLog> end) {
        clockOfRank = new int[logs.getLast().rank() + 1];
        Map<List<String>, List<Integer>> byHost = new HashMap<>();
        for (CallLog log : logs) {
            List<Integer> known = byHost.computeIfAbsent(List.of(log.host(), log.bootId()), _ -> new ArrayList<>());
            int clock = known.stream()
                    .filter(other -> Math.abs(firsts.get(other).clockOffset() - log.clockOffset()) < SAME_CLOCK_NANOS)
                    .findFirst()
                    .orElse(firsts.size());
            if (clock == firsts.size()) {
                known.add(clock);
                firsts.add(log);
            } else if (log.startedAt() < firsts.get(clock).startedAt()) {
                firsts.set(clock, log);
            }
            clockOfRank[log.rank()] = clock;
        }
        clocks = new HostClocks(
                firsts.stream().mapToLong(JobClock::wallStart).toArray(),
                logs.stream()
                        .mapToLong(log -> Math.max(0, local(log.rank(), end.applyAsLong(log))))
                        .max()
                        .orElseThrow());
    }

    private static long wallStart(CallLog log) {
        return log.startedAt() + log.clockOffset();
    }

    boolean isShared() {
        return firsts.size() == 1;
    }

    private long local(int rank, long nanos) {
        return nanos - firsts.get(clockOfRank[rank]).startedAt();
    }

    /** Takes something that ended in one rank because of what began in another. */
    void learn(int from, long sent, int to, long arrived) {
        clocks.add(clockOfRank[from], local(from, sent), clockOfRank[to], local(to, arrived));
    }

    void align() {
        clocks.solve();
        start = firsts.stream()
                .mapToLong(log -> time(log.rank(), log.startedAt()))
                .min()
                .orElseThrow();
    }

    long time(int rank, long nanos) {
        long local = local(rank, nanos);
        return local - clocks.tie(clockOfRank[rank]).offsetAt(local) - start;
    }

    /** How far a difference between the times of two ranks may be wrong; -1 if they cannot be compared at all. */
    long doubt(int rank, int other) {
        return clocks.doubt(clockOfRank[rank], clockOfRank[other]);
    }

    /** How far a rank's wall clock was ahead of the lowest rank's. */
    long offset(int rank) {
        CallLog first = firsts.get(clockOfRank[rank]);
        return wallStart(first)
                - wallStart(firsts.getFirst())
                + clocks.tie(clockOfRank[rank]).offset();
    }

    Instant startedAt() {
        return Instant.ofEpochSecond(0, wallStart(firsts.getFirst()) + start);
    }

    List<String> notes(List<CallLog> logs) {
        List<String> notes = new ArrayList<>();
        int reference = logs.getFirst().rank();
        IntStream.range(1, firsts.size())
                .mapToObj(clocks::tie)
                .filter(tie -> tie.reference() == 0)
                .max(Comparator.comparingLong(HostClocks.Tie::doubt))
                .ifPresent(worst -> notes.add("The hosts' clocks were aligned by their messages, to within "
                        + Text.duration(Math.max(1, worst.doubt())) + " at worst (on "
                        + firsts.get(worst.host()).host()
                        + "). Each wait for a rank on another host is counted short by the doubt."));
        List<Integer> apart = logs.stream()
                .map(CallLog::rank)
                .filter(rank -> doubt(reference, rank) < 0)
                .toList();
        if (!apart.isEmpty()) {
            notes.add("The clock of " + Phrases.ranks(apart) + " cannot be aligned with rank " + reference
                    + "'s, since no messages went both ways. Who waited for whom between them is not known.");
        }
        return notes;
    }
}
