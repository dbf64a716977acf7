package dev.floe.probes.host;

import dev.floe.probes.os.Labelled;

/**
 * The outcome of trying one thing.
 *
 * @param cure what to do about it; empty when nothing is wrong
 */
public record Checkup(String name, Status status, String finding, String cure) {
    /** How much it matters. */
    public enum Status implements Labelled {
        OK,
        /** Something optional is missing. */
        NOTE,
        /** Jobs run, but slower, or are harder to debug. */
        WARNING,
        /** Jobs will fail. */
        PROBLEM
    }

    static Checkup ok(String name, String finding) {
        return new Checkup(name, Status.OK, finding, "");
    }

    static Checkup note(String name, String finding, String cure) {
        return new Checkup(name, Status.NOTE, finding, cure);
    }

    static Checkup warning(String name, String finding, String cure) {
        return new Checkup(name, Status.WARNING, finding, cure);
    }

    static Checkup problem(String name, String finding, String cure) {
        return new Checkup(name, Status.PROBLEM, finding, cure);
    }
}
