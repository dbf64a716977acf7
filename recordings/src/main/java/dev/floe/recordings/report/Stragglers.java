package dev.floe.recordings.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Names the ranks that came last to collectives. A rank that others wait for may itself wait within the same collective,
 * so each wait is followed to the rank that waited for nobody.
 */
final class Stragglers {
    /** The name of a collective comes round again after 65,536 others, so its time is part of it. */
    private record Delay(int straggler, String collective, long start, long end) {
        long nanos() {
            return end - start;
        }
    }

    private Stragglers() {}

    static List<Report.Straggler> of(MergedJob job) {
        List<Delay> delays = new ArrayList<>();
        job.ranks().forEach((rank, log) -> delays.addAll(delaysOf(job, rank, log)));
        return longestOfEach(delays).stream().collect(Collectors.groupingBy(Delay::straggler)).values().stream()
                .map(Stragglers::sum)
                .sorted(Comparator.comparingLong(Report.Straggler::nanos).reversed())
                .toList();
    }

    /** A rank may wait for several in turn within one collective. The last of them is the one that held it up. */
    private static List<Delay> delaysOf(MergedJob job, int rank, RankLog log) {
        List<Delay> delays = new ArrayList<>();
        for (Waiting wait : log.waits.all().stream()
                .sorted(Comparator.comparingLong(Waiting::start))
                .toList()) {
            int last = isForLatecomer(wait) ? follow(job, rank, wait) : -1;
            if (last < 0) continue;
            long start = job.time(rank, wait.start());
            if (!delays.isEmpty()
                    && delays.getLast().collective().equals(wait.collective())
                    && start - delays.getLast().end() < wait.nanos()) {
                start = delays.removeLast().start();
            }
            delays.add(new Delay(last, wait.collective(), start, job.time(rank, wait.end())));
        }
        return delays;
    }

    private static boolean isForLatecomer(Waiting wait) {
        return wait.context() % 2 != 0 && !wait.step().equals("transferring");
    }

    /** Of ranks that waited for each other it gives the one that began late, or -1 if they were all there. */
    private static int follow(MergedJob job, int rank, Waiting wait) {
        String collective = wait.collective();
        long start = job.time(rank, wait.start());
        long end = job.time(rank, wait.end());
        Set<Integer> seen = new HashSet<>(List.of(rank));
        int latest = -1;
        long latestStart = (start + end) / 2;
        for (int suspect = wait.peer(); seen.add(suspect); ) {
            RankLog log = job.ranks().get(suspect);
            if (log == null) return suspect;
            long from = job.ownTime(suspect, start);
            long to = job.ownTime(suspect, end);
            // A wait that mostly lies after this one is no reason for it.
            Optional<Waiting> own = log.waits
                    .justBefore(to)
                    .filter(other -> other.end() > from && other.end() - to < to - other.start())
                    .filter(other -> isForLatecomer(other) && other.collective().equals(collective))
                    .findFirst();
            if (own.isEmpty()) return suspect;
            long began = job.time(suspect, own.get().start());
            if (began > latestStart) {
                latest = suspect;
                latestStart = began;
            }
            suspect = own.get().peer();
        }
        return latest;
    }

    private static List<Delay> longestOfEach(List<Delay> delays) {
        delays.sort(Comparator.comparingInt(Delay::straggler)
                .thenComparing(Delay::collective)
                .thenComparingLong(Delay::start));
        List<Delay> longest = new ArrayList<>();
        for (Delay delay : delays) {
            Delay last = longest.isEmpty() ? null : longest.getLast();
            if (last == null
                    || last.straggler() != delay.straggler()
                    || !last.collective().equals(delay.collective())
                    || last.end() < delay.start()) {
                longest.add(delay);
            } else if (delay.nanos() > last.nanos()) {
                longest.set(longest.size() - 1, delay);
            }
        }
        return longest;
    }

    private static Report.Straggler sum(List<Delay> delays) {
        Delay worst = Collections.max(delays, Comparator.comparingLong(Delay::nanos));
        return new Report.Straggler(
                worst.straggler(),
                delays.size(),
                delays.stream().mapToLong(Delay::nanos).sum(),
                worst.nanos(),
                worst.collective());
    }
}
