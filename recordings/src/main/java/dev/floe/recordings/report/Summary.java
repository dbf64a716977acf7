package dev.floe.recordings.report;

import java.util.List;
import java.util.stream.Stream;

/** The answer with which a report begins: how the time was spent, and what matters most, in that order. */
public record Summary(String overview, List<Finding> findings) {
    /** @param kind such as fault, unfinished, waiting, pauses, back-pressure, pool, errors or idle */
    public record Finding(String kind, String text, List<String> details) {}

    /** The summary of an MPI job, in which {@code urgent} comes before what cost the most time. */
    public static Summary of(Profile profile, Stream<Finding> urgent) {
        String overview = "The ranks spent " + Phrases.percent(profile.mpiNanos(), profile.nanos())
                + " of their time in MPI, and " + Phrases.percent(profile.waitingNanos(), profile.nanos())
                + " waiting for another rank.";
        if (Phrases.share(profile.unknownNanos(), profile.nanos()) >= 0.001)
            overview += " For " + Phrases.percent(profile.unknownNanos(), profile.nanos())
                    + " it is not known whether they waited.";
        return new Summary(
                overview,
                Stream.concat(
                                urgent,
                                profile.findings().stream()
                                        .map(finding -> new Finding(finding.kind(), finding.text(), finding.details())))
                        .toList());
    }
}
