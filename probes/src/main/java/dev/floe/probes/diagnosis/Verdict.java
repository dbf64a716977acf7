package dev.floe.probes.diagnosis;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What is the matter with a job. A later one outranks an earlier one, since it is the likelier first cause. */
public enum Verdict {
    HEALTHY,
    WAITING,
    DEADLOCK,
    PEER_STOPPED,
    PEER_FROZEN,
    PEER_DEAD;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether the job needs somebody's help to go on. */
    public boolean isProblem() {
        return compareTo(WAITING) > 0;
    }
}
