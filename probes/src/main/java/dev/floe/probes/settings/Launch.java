package dev.floe.probes.settings;

import java.util.List;
import java.util.Set;

/**
 * One command that starts a job, with what the script sets for it.
 *
 * @param uncertain those of the settings that may not apply: made in a branch that has ended, or for one program of several
 * @param isPartlyKnown whether the command has options that only running the script would tell
 */
record Launch(List<Assignment> settings, Set<Assignment> uncertain, JobShape shape, boolean isPartlyKnown) {
    static Launch of(List<Assignment> settings) {
        return new Launch(List.copyOf(settings), Set.of(), JobShape.UNKNOWN, false);
    }

    Launch asPartlyKnown() {
        return new Launch(settings, uncertain, shape, true);
    }
}
