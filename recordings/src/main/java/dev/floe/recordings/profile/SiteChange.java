package dev.floe.recordings.profile;

import dev.floe.recordings.report.Profile;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call site in two profiles. A side is null where that job never made the call from that line. */
public record SiteChange(
        String call,
        String location,
        @Nullable Mean before,
        @Nullable Mean after) {
    /** Divided by the number of ranks, so that jobs of different sizes compare. */
    public record Mean(double calls, long bytes, long nanos, long waitingNanos) {}

    /** The largest change in time comes first. */
    public static List<SiteChange> between(Profile first, Profile second) {
        Map<SiteTally.Place, Mean> before = means(first);
        Map<SiteTally.Place, Mean> after = means(second);
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(place -> new SiteChange(place.call(), place.location(), before.get(place), after.get(place)))
                .sorted(Comparator.<SiteChange>comparingLong(change -> -Math.abs(change.growth()))
                        .thenComparing(SiteChange::location)
                        .thenComparing(SiteChange::call))
                .toList();
    }

    private static Map<SiteTally.Place, Mean> means(Profile profile) {
        int ranks = profile.ranks().size();
        return profile.sites().stream()
                .collect(Collectors.toMap(
                        site -> new SiteTally.Place(site.call(), site.location()),
                        site -> new Mean(
                                (double) site.calls() / ranks,
                                site.bytes() / ranks,
                                site.nanos() / ranks,
                                site.waitingNanos() / ranks)));
    }

    public long growth() {
        return (after == null ? 0 : after.nanos) - (before == null ? 0 : before.nanos);
    }
}
