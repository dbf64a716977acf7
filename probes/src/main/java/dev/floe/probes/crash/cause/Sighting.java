package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.text.Quote;
import java.util.List;

/**
 * A known message in a log.
 *
 * @param detail what the summary adds to the cause's meaning, or an empty text
 * @param lines the message
 * @param leadIn what the program said just before it, where that helps
 */
record Sighting(
        Cause cause,
        Weight weight,
        boolean likely,
        String detail,
        String advice,
        Place place,
        List<Quote> lines,
        List<Quote> leadIn) {
    Sighting(Cause cause, Weight weight, boolean likely, String detail, Place place, Quote line) {
        this(cause, weight, likely, detail, cause.advice(), place, List.of(line), List.of());
    }

    String log() {
        return lines.getFirst().log();
    }

    long line() {
        return lines.getFirst().line();
    }

    long lastLine() {
        return lines.getLast().line();
    }

    /** Whether it begins within so many lines from the other's beginning. */
    boolean isWithin(int count, Sighting other) {
        return log().equals(other.log()) && line() >= other.line() && line() - other.line() <= count;
    }
}
