package dev.floe.probes.model;

import java.util.Locale;

/** Whether a process can act. */
public enum Phase {
    RUNNING,
    /** Held by a signal or a debugger. */
    STOPPED,
    /** Parked by its fault handler. */
    FROZEN,
    DEAD,
    /** It belongs to another boot, host or pid namespace than its reader. */
    UNKNOWN;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A label from a later release reads as unknown. */
    public static Phase ofLabel(String label) {
        for (Phase phase : values()) {
            if (phase.label().equals(label)) return phase;
        }
        return UNKNOWN;
    }
}
