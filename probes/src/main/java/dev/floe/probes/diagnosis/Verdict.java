package dev.floe.probes.diagnosis;

import dev.floe.probes.os.Labelled;

/** What is the matter with a job. A later one outranks an earlier one, since it is the likelier first cause. */
public enum Verdict implements Labelled {
    HEALTHY,
    WAITING,
    DEADLOCK,
    PEER_STOPPED,
    PEER_FROZEN,
    PEER_DEAD;

    /** Whether the job needs somebody's help to go on. */
    public boolean isProblem() {
        return compareTo(WAITING) > 0;
    }
}
