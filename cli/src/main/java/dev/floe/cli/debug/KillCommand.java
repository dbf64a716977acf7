package dev.floe.cli.debug;

import dev.floe.cli.inspect.LocalTargetOptions;
import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.probes.debug.RankControl;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code floe kill}. */
@Command(
        name = "kill",
        description = "End a job's ranks, also frozen and stopped ones. Their state files stay for 'floe inspect'.",
        footer = "%nExits with 1 when a rank could not be ended.")
public final class KillCommand extends FloeCommand {
    @Mixin
    LocalTargetOptions targets = new LocalTargetOptions();

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = LocalTargetOptions.HELP)
    @Nullable
    String name;

    @Override
    public Integer call() {
        try (Target target = targets.open(name)) {
            if (target.job().isUnwatched() && TargetOptions.isLeftOut(name)) {
                throw new FloeException(
                        "there is no Floe job, and an MPI job that is not watched is ended only by name:"
                                + " 'floe kill " + target.name() + "'.");
            }
            List<ProcessState> living = new ArrayList<>(
                    target.processes().stream().filter(RankControl::isAlive).toList());
            List<ProcessState> left = new ArrayList<>(RankControl.kill(living));
            living.removeAll(left);
            target.processes().stream()
                    .filter(process -> process.phase() == Phase.UNKNOWN)
                    .forEach(left::add);
            if (!living.isEmpty()) out().println("killed " + RankNames.inJob(living));
            if (left.isEmpty()) {
                if (living.isEmpty()) say(target.name() + " has ended already.");
                return FINE;
            }
            say("could not end " + RankNames.inJob(left)
                    + ": in another container or host, held by a debugger, or stuck in the kernel.");
            return PROBLEM_FOUND;
        }
    }
}
