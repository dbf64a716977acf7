package dev.floe.probes.control;

import dev.floe.probes.os.Labelled;

/**
 * What one process did when it was asked to set a variable. The names are the keys of {@code floe set --json}.
 *
 * @param previous the value before; empty unless it was set
 * @param value the value now, or else the one that was asked for
 * @param error why it was not set; otherwise empty
 */
public record VariableChange(
        int rank, long pid, Outcome outcome, String name, String previous, String value, String error) {
    /** How the request ended. */
    public enum Outcome implements Labelled {
        SET,
        /** The name is unknown, the value is bad or the variable is read-only. */
        REFUSED,
        /** The process is stopped, dead or silent. */
        UNREACHABLE
    }
}
