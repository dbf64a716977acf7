package dev.floe.probes.model;

import dev.floe.probes.os.Labelled;

/** Whether a process can act. */
public enum Phase implements Labelled {
    RUNNING,
    /** Held by a signal or a debugger. */
    STOPPED,
    /** Parked by its fault handler. */
    FROZEN,
    DEAD,
    /** It belongs to another boot, host or pid namespace than its reader. */
    UNKNOWN;

    /** Whether the process is seen to exist, so that its pid is still its own. */
    public boolean isKnownAlive() {
        return this != DEAD && this != UNKNOWN;
    }

    /** A label from a later release reads as unknown. */
    public static Phase ofLabel(String label) {
        for (Phase phase : values()) {
            if (phase.label().equals(label)) return phase;
        }
        return UNKNOWN;
    }
}
