package dev.floe.cli.debug;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.ProcessState;
import java.util.List;

/** How these commands name ranks. */
final class RankNames {
    private RankNames() {}

    /** Gives {@code ranks 0-1 of ring}. */
    static String inJob(List<ProcessState> processes) {
        return Text.ranks(processes.stream().map(ProcessState::rank).toList()) + " of "
                + Text.printable(processes.getFirst().job());
    }
}
