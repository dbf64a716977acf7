package dev.floe.cli.control;

import dev.floe.cli.inspect.LocalTargetOptions;
import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.ControlClient;
import dev.floe.engine.text.Text;
import dev.floe.probes.control.VariableChange;
import dev.floe.probes.control.VariableChange.Outcome;
import dev.floe.probes.control.VariableSetter;
import dev.floe.probes.os.Grouping;
import dev.floe.probes.process.Target;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code floe set}. */
@Command(
        name = "set",
        customSynopsis = "floe set [OPTION...] [TARGET] NAME VALUE",
        description = "Change a writable variable in a running job, or in one rank of it.",
        footer = "%nExits with 1 when a rank could not be reached, and with 2 when the name or the value is refused.")
public final class SetCommand extends QueryCommand {
    @Mixin
    LocalTargetOptions targets = new LocalTargetOptions();

    @Parameters(
            paramLabel = "[TARGET] NAME VALUE",
            hideParamSyntax = true,
            description = "TARGET is JOB, JOB:RANK or a pid; with one job it may be left out. "
                    + "'floe inspect TARGET vars' lists the names.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "How long to wait for a rank's answer. By default, 10s.")
    Duration timeout = ControlClient.DEFAULT_TIMEOUT;

    @Override
    public Integer call() {
        if (words.size() != 2 && words.size() != 3) {
            throw new ParameterException(spec.commandLine(), "Expected [TARGET] NAME VALUE, as separate words.");
        }
        try (Target target = targets.open(words.size() == 3 ? words.getFirst() : null)) {
            if (target.processes().isEmpty()) throw new FloeException(target.name() + " has no process on this host.");
            if (target.job().isUnwatched()) {
                throw new FloeException(target.name()
                        + " is not watched, so its variables cannot be changed. Start it with 'floe watch'.");
            }
            List<VariableChange> changes =
                    VariableSetter.set(target.processes(), words.get(words.size() - 2), words.getLast(), timeout);
            if (json) Json.print(out(), changes);
            else print(out(), "", changes.stream().filter(SetCommand::isSet));
            print(err(), "floe set: ", changes.stream().filter(change -> !isSet(change)));
            if (changes.stream().allMatch(SetCommand::isSet)) return FINE;
            return changes.stream().anyMatch(change -> change.outcome() == Outcome.REFUSED) ? BAD_INPUT : PROBLEM_FOUND;
        }
    }

    private static boolean isSet(VariableChange change) {
        return change.outcome() == Outcome.SET;
    }

    /** Prints one line for all the ranks that said the same. */
    private static void print(PrintWriter writer, String prefix, Stream<VariableChange> changes) {
        Grouping.by(changes, SetCommand::describe, VariableChange::rank)
                .forEach((line, ranks) -> writer.println(prefix + who(ranks) + Text.printable(line)));
        writer.flush();
    }

    private static String who(List<Integer> ranks) {
        boolean hasNoJob = ranks.getFirst() < 0;
        return hasNoJob ? "" : Text.ranks(ranks) + ": ";
    }

    private static String describe(VariableChange change) {
        return isSet(change)
                ? change.name() + " = " + change.value() + " (was " + change.previous() + ")"
                : change.error();
    }
}
