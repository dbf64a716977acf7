package dev.floe.cli.interactive;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Terminal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code floe shell}. */
@Command(
        name = "shell",
        description = "Run floe commands against a current target, with history and completion.",
        footer =
                "%nWithout a terminal it runs the commands on its standard input, and exits with their highest status.")
public final class ShellCommand extends FloeCommand {
    @Parameters(arity = "0..1", paramLabel = "TARGET", description = TargetOptions.HELP)
    @Nullable
    String target;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        Shell shell = new Shell(
                commands(), targets, spec.commandLine().getParseResult().matchedOptions());
        if (target != null) shell.use(target);
        if (Terminal.isInput() && Terminal.isOutput()) return new Prompt(shell).converse();
        return new Script(shell, System.in).run(out(), err());
    }
}
