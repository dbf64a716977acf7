package dev.floe.probes.strict;

import java.util.List;

/**
 * One rule, broken at one set of places. Its texts come from the job, so make them printable before showing them.
 *
 * @param isError false for a warning
 * @param sites the calls concerned, as {@code FILE:LINE}
 * @param summary of the first time, as is the evidence
 * @param ranks all that were ever concerned
 */
public record Mistake(
        Rule rule,
        boolean isError,
        List<String> sites,
        String summary,
        List<String> evidence,
        List<Integer> ranks,
        long times) {}
