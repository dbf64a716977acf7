package dev.floe.recordings.profile;

import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Cause;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.RankTotals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the things that cost the most time into sentences. */
final class Findings {
    private static final int COUNT = 3;
    private static final int MAX_NAMED = 3;
    private static final double NEARLY_ALL = 0.9;
    private static final double NOTABLE = 0.05;

    private record Candidate(long nanos, Supplier<Profile.Finding> finding) {}

    private final Map<Integer, Profile.RankTime> ranks;
    private final Set<Integer> threaded;

    Findings(List<Profile.RankTime> ranks, Set<Integer> threaded) {
        this.ranks = ranks.stream().collect(Collectors.toMap(Profile.RankTime::rank, rank -> rank));
        this.threaded = threaded;
    }

    List<Profile.Finding> of(Collection<SiteTally> sites) {
        return sites.stream()
                .flatMap(this::candidates)
                .filter(candidate -> candidate.nanos > 0)
                .sorted(Comparator.comparingLong(Candidate::nanos).reversed())
                .limit(COUNT)
                .map(candidate -> candidate.finding.get())
                .toList();
    }

    private Stream<Candidate> candidates(SiteTally site) {
        long waiting = site.byRank(cell -> cell.waitingNanos).total();
        long unknown = site.byRank(cell -> cell.unknownNanos).total();
        long rest = site.byRank(cell -> cell.nanos - cell.waitingNanos).total();
        return Stream.of(
                new Candidate(waiting, () -> waiting(site)), new Candidate(rest, () -> rest(site, unknown, waiting)));
    }

    private Profile.Finding waiting(SiteTally site) {
        RankTotals times = site.byRank(cell -> cell.waitingNanos);
        List<Integer> waiters = times.main();
        List<Integer> blamed = site.origins.main();
        long total = site.sum(cell -> cell.waitingNanos);
        long likely = site.waits.entrySet().stream()
                .filter(entry -> entry.getKey().isLikely())
                .mapToLong(entry -> entry.getValue().waiters.total())
                .sum();
        String whom = blamed.size() > 1 && blamed.equals(waiters) ? "each other" : Phrases.ranks(blamed);
        boolean mostly = Phrases.share(site.origins.of(blamed), total) < NEARLY_ALL;
        String text = Phrases.ranks(waiters) + (Phrases.share(total - likely, total) < NEARLY_ALL ? " probably" : "")
                + " waited " + shares(times, waiters) + " of the run"
                + (mostly ? ", mostly for " + whom + "," : " for " + whom) + " in " + site.place;
        List<String> details = new ArrayList<>(List.of(lateCall(site, blamed, total)));
        if (blamed.size() > 1) {
            details.add("The delay began with "
                    + site.origins.largestFirst().stream()
                            .limit(MAX_NAMED)
                            .map(rank -> "rank " + rank + " for " + Phrases.percent(site.origins.of(rank), total))
                            .collect(Collectors.joining(", "))
                    + " of that time.");
        }
        site.stretches.entrySet().stream()
                .max(Comparator.comparingLong(stretch -> stretch.getValue().total()))
                .filter(stretch -> 2 * stretch.getValue().total() > total)
                .ifPresent(stretch -> details.add("Look at what "
                        + Phrases.ranks(stretch.getValue().main()) + " did between "
                        + (stretch.getKey().after().equals(stretch.getKey().before())
                                ? "one " + stretch.getKey().after() + " and the next."
                                : stretch.getKey().after() + " and "
                                        + stretch.getKey().before() + ".")));
        if (!Collections.disjoint(waiters, threaded)) details.add("Other threads may have worked meanwhile.");
        return finding("waiting", site, times, blamed, text, details);
    }

    private static String lateCall(SiteTally site, List<Integer> blamed, long total) {
        Map.Entry<SiteTally.LateCall, SiteTally.Waits> main = Collections.max(
                site.waits.entrySet(),
                Comparator.comparingLong(entry -> entry.getValue().waiters.total()));
        SiteTally.Waits waits = main.getValue();
        List<Integer> late = waits.late.main();
        String who = Phrases.ranks(late);
        String what = main.getKey().cause() == Cause.NO_PROGRESS
                ? who + " had started the transfer, which then stood still until "
                        + main.getKey().place()
                : who + " came late to " + main.getKey().place();
        List<Integer> between = late.stream()
                .filter(rank -> Collections.binarySearch(blamed, rank) < 0)
                .toList();
        long passedOn = waits.late.of(between) - site.origins.of(between);
        return Phrases.average(waits.count, "wait", waits.waiters.total())
                + (Phrases.share(waits.waiters.total(), total) < NEARLY_ALL
                        ? ", " + Phrases.percent(waits.waiters.total(), total) + " of that time"
                        : "")
                + ": " + what
                + (2 * passedOn > waits.late.of(between)
                        ? "; " + Phrases.ranks(between) + " only passed the delay on."
                        : ".");
    }

    private Profile.Finding rest(SiteTally site, long unknown, long waiting) {
        RankTotals times = site.byRank(cell -> cell.nanos - cell.waitingNanos);
        List<Integer> callers = times.main();
        long calls = site.sum(cell -> cell.calls);
        String text = Phrases.ranks(callers) + " spent " + shares(times, callers) + " of the run in " + site.place
                + (Phrases.share(waiting, times.total()) > NOTABLE ? ", besides waiting" : "");
        List<String> details = new ArrayList<>();
        details.add(Text.count(calls, "call") + " of "
                + Text.duration(Math.max(1, site.sum(cell -> cell.nanos - cell.waitingNanos) / calls))
                + (site.bytes > 0 && site.failedPolls == 0 ? " and " + Text.bytes(site.bytes / calls) : "")
                + (calls > 1 ? " on average" : "")
                + (site.failedPolls > 0 ? "; " + site.failedPolls + " were polls that found nothing." : "."));
        double unsure = Phrases.share(unknown, times.total());
        if (unsure > NOTABLE)
            details.add("For " + Phrases.percent(unsure)
                    + " of that time, the logs do not show whether another rank was late.");
        return finding(unsure > 0.5 ? "unknown" : "calls", site, times, List.of(), text, details);
    }

    private Profile.Finding finding(
            String kind, SiteTally site, RankTotals times, List<Integer> blamed, String text, List<String> details) {
        List<Integer> main = times.main();

        return new Profile.Finding(
                kind,
                times.total(),
                Phrases.share(times.of(main), main.stream().mapToLong(this::run).sum()),
                main,
                blamed,
                site.place.call(),
                site.place.location(),
                text,
                details);
    }

    private long run(int rank) {
        return Objects.requireNonNull(ranks.get(rank)).nanos();
    }

    private String shares(RankTotals times, List<Integer> some) {
        return Phrases.percents(some.stream().mapToDouble(rank -> Phrases.share(times.of(rank), run(rank))));
    }

    /** A rank that sleeps between its polls waits, and one that computes does not. The logs cannot tell them apart. */
    List<String> pollingNotes(Collection<SiteTally> sites) {
        return sites.stream()
                .filter(site -> site.betweenPolls.main().stream()
                        .anyMatch(rank -> Phrases.share(site.betweenPolls.of(rank), run(rank)) > NOTABLE))
                .sorted(Comparator.<SiteTally>comparingLong(site -> site.betweenPolls.total())
                        .reversed())
                .limit(COUNT)
                .map(site -> "For " + shares(site.betweenPolls, site.betweenPolls.main()) + " of the run, "
                        + Phrases.ranks(site.betweenPolls.main()) + " did something else between polls for "
                        + Phrases.ranks(site.polledFor.main()) + " in " + site.place
                        + ". That is not counted as waiting, though it is if it was only sleep.")
                .toList();
    }
}
