package dev.floe.probes.diagnosis;

import java.util.List;
import java.util.TreeSet;

/**
 * What one rule found. Its texts come from the target, so make them printable before showing them. The names
 * are keys of {@code floe why --json}.
 *
 * @param verdict what this finding alone makes of the job
 * @param ranks the ranks that it is about
 * @param advice what to do next
 */
public record Finding(
        String rule, Verdict verdict, List<Integer> ranks, String summary, List<String> evidence, String advice) {
    public Finding {
        ranks = List.copyOf(new TreeSet<>(ranks));
        evidence = List.copyOf(evidence);
    }

    /** That one rank holds others up, or is held up. The summary is "rank N" and what follows. */
    static Finding waiting(String rule, int rank, String predicate, List<String> evidence, String advice) {
        return new Finding(rule, Verdict.WAITING, List.of(rank), "rank " + rank + " " + predicate, evidence, advice);
    }
}
