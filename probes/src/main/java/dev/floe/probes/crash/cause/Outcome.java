package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.format.LiveProcess;
import dev.floe.probes.crash.text.Quote;
import java.util.List;

/**
 * How a job ended, and why.
 *
 * @param likely whether the evidence only suggests the cause
 * @param summary one sentence
 * @param place where the cause showed first
 * @param consequences alarming lines that are not the cause
 * @param harmless messages that did not end the job
 * @param waiting who is in which call, if the job hung
 */
public record Outcome(
        Cause cause,
        boolean likely,
        String summary,
        List<Quote> evidence,
        Place place,
        String advice,
        List<Quote> consequences,
        List<Harmless> harmless,
        List<LiveProcess> waiting) {
    public record Harmless(Quote message, String explanation) {}

    public boolean failed() {
        return cause != Cause.NONE;
    }
}
