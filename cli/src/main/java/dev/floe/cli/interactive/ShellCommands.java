package dev.floe.cli.interactive;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Terminal;
import dev.floe.cli.kit.TimeOption;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that exist only in the shell. */
final class ShellCommands {
    private final Shell shell;

    ShellCommands(Shell shell) {
        this.shell = shell;
    }

    CommandLine addTo(CommandLine line) {
        return line.addSubcommand(new Use())
                .addSubcommand(new CommandLine(new Watch()).setStopAtPositional(true))
                .addSubcommand(new Help())
                .addSubcommand(new Exit())
                .registerConverter(Duration.class, new TimeOption())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(line.getParameterExceptionHandler())
                .setExecutionExceptionHandler(line.getExecutionExceptionHandler());
    }

    @Command(name = "use", description = "Choose the target of the commands that name none.")
    final class Use extends FloeCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "TARGET",
                description = "JOB, JOB:RANK, a pid or a snapshot file. :RANK is a rank of the current job, and : is"
                        + " all of it. Without it, shows the current target.")
        @Nullable
        String target;

        @Option(names = "--none", description = "Forget the current target.")
        boolean none;

        @Override
        public Integer call() {
            if (none) shell.useNothing();
            else if (target != null) shell.use(target);
            else out().println(shell.label().isEmpty() ? "There is no current target." : shell.label());
            return FINE;
        }
    }

    @Command(name = "watch", description = "Repeat a command until Ctrl-C.")
    final class Watch extends FloeCommand {

        private static final Set<String> UNREPEATABLE = Set.of("top", "attach", "watch", "exit", "quit");

        @Option(
                names = {"-n", "--interval"},
                paramLabel = "TIME",
                description = "The time between runs. By default, 1s.")
        Duration interval = Duration.ofSeconds(1);

        @Option(names = "--count", paramLabel = "N", description = "End after this many runs.")
        long count = Long.MAX_VALUE;

        @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The command and its arguments.")
        List<String> command = new ArrayList<>();

        @Override
        public Integer call() {
            if (count < 1 || interval.toMillis() < 10) {
                throw new FloeException("--count must be at least 1, and --interval at least 10ms");
            }
            if (UNREPEATABLE.contains(command.getFirst())) {
                throw new FloeException("'" + command.getFirst() + "' cannot be repeated. Try 'watch why'.");
            }
            for (long run = 1; ; run++) {
                int status = runOnce();
                if (status == BAD_INPUT || run == count || out().checkError()) return status;
                try {
                    Thread.sleep(interval);
                } catch (InterruptedException _) {
                    return status;
                }
            }
        }

        private int runOnce() {
            if (!Terminal.canRedraw()) {
                return shell.execute(command, out(), err());
            }
            // The screen is cleared only when the next frame is whole, so that it does not flicker.
            StringWriter frame = new StringWriter();
            int status = shell.execute(command, new PrintWriter(frame), new PrintWriter(frame));
            if (Thread.currentThread().isInterrupted()) return status;
            String title = "Every " + Text.duration(interval.toNanos()) + ": " + String.join(" ", command);
            out().print(Terminal.CLEAR_SCREEN + Style.DIM.of(title + "    (Ctrl-C ends it)") + "\n\n" + frame);
            return status;
        }
    }

    @Command(name = "help", description = "List the commands, or describe one.")
    final class Help extends FloeCommand {
        @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "The command to describe.")
        @Nullable
        String command;

        @Override
        public Integer call() {
            if (command != null) return shell.execute(List.of(command, "--help"), out(), err());
            out().print(shell.allCommands().setUsageHelpWidth(100).getHelp().commandList());
            return FINE;
        }
    }

    @Command(name = "exit", aliases = "quit", description = "Leave the shell, as Ctrl-D does.")
    final class Exit extends FloeCommand {
        @Parameters(arity = "0..1", paramLabel = "STATUS", description = "The shell's exit status.")
        int status;

        @Override
        public Integer call() {
            shell.exit(status);
            return FINE;
        }
    }
}
