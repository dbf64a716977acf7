package dev.floe.cli.debug;

import dev.floe.cli.inspect.LocalTargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.probes.debug.RankControl;
import dev.floe.probes.debug.WatchedFaults;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code floe resume}. */
@Command(
        name = "resume",
        description = "End the freeze of a job's ranks. Each fault then takes its normal course.",
        footer = "%nExits with 1 when no rank was frozen.")
public final class ResumeCommand extends FloeCommand {
    @Mixin
    LocalTargetOptions targets = new LocalTargetOptions();

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = LocalTargetOptions.HELP)
    @Nullable
    String name;

    @Override
    public Integer call() throws IOException {
        try (Target target = targets.open(name)) {
            List<ProcessState> resumed = new ArrayList<>();
            for (ProcessState process : target.processes()) {
                if (RankControl.resume(process)) resumed.add(process);
            }
            if (!resumed.isEmpty()) {
                out().println("resumed " + RankNames.inJob(resumed));
                return FINE;
            }
            List<ProcessState> byUcx = target.processes().stream()
                    .filter(process -> process.isNative()
                            && process.phase() == Phase.FROZEN
                            && !WatchedFaults.awaitsReport(process))
                    .toList();
            if (!byUcx.isEmpty()) {
                throw new FloeException(
                        "UCX froze " + RankNames.inJob(byUcx) + " and has no way to go on, so end the job"
                                + " with 'floe kill " + target.job().name() + "'.");
            }
            say("nothing is frozen in " + target.name() + ".");
            for (ProcessState process : target.processes()) {
                if (process.phase() != Phase.STOPPED) continue;
                err().println("Rank " + process.rank() + " is stopped by a signal or a debugger; 'kill -CONT "
                        + process.pid() + "' continues it.");
            }
            return PROBLEM_FOUND;
        }
    }
}
