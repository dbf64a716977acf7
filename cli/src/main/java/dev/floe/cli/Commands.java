package dev.floe.cli;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Assembles the {@code floe} command line, and turns bad input into one line and status 2. */
public final class Commands {
    private static final Map<String, String> COMMANDS = new LinkedHashMap<>();

    static {
        COMMANDS.put("run", "launch.RunCommand");
        COMMANDS.put("exec", "launch.ExecCommand");
        COMMANDS.put("demo", "demo.DemoCommand");
        COMMANDS.put("perf", "perf.PerfCommand");
        COMMANDS.put("soak", "soak.SoakCommand");
        COMMANDS.put("info", "info.InfoCommand");
        COMMANDS.put("check", "check.CheckCommand");
        COMMANDS.put("doctor", "doctor.DoctorCommand");
        COMMANDS.put("ps", "inspect.PsCommand");
        COMMANDS.put("inspect", "inspect.InspectCommand");
        COMMANDS.put("why", "inspect.WhyCommand");
        COMMANDS.put("explain", "inspect.ExplainCommand");
        COMMANDS.put("stacks", "debug.StacksCommand");
        COMMANDS.put("top", "interactive.TopCommand");
        COMMANDS.put("shell", "interactive.ShellCommand");
        COMMANDS.put("set", "control.SetCommand");
        COMMANDS.put("attach", "debug.AttachCommand");
        COMMANDS.put("resume", "debug.ResumeCommand");
        COMMANDS.put("kill", "debug.KillCommand");
        COMMANDS.put("clean", "inspect.CleanCommand");
        COMMANDS.put("record", "recording.RecordCommand");
        COMMANDS.put("report", "recording.ReportCommand");
        COMMANDS.put("trace", "recording.TraceCommand");
        COMMANDS.put("snapshot", "recording.SnapshotCommand");
        COMMANDS.put("diff", "recording.DiffCommand");
        COMMANDS.put("triage", "triage.TriageCommand");
        COMMANDS.put("completion", "interactive.CompletionCommand");
    }

    private Commands() {}

    /** Every command. */
    public static CommandLine all() {
        return build(COMMANDS);
    }

    /** Only the command that the arguments name, since reading every command's annotations slows start-up. */
    public static CommandLine toRun(String... arguments) {
        String named = arguments.length == 0 ? null : COMMANDS.get(arguments[0]);
        return named == null ? all() : build(Map.of(arguments[0], named));
    }

    private static CommandLine build(Map<String, String> commands) {
        CommandLine line = new CommandLine(new Root());
        commands.forEach((name, className) -> {
            Class<?> type = Class.forName(Commands.class.getModule(), "dev.floe.cli." + className);
            if (type != null) line.addSubcommand(name, type);
        });
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setParameterExceptionHandler((problem, _) -> reportUsage(problem))
                .setExecutionExceptionHandler(Commands::reportFailure);
    }

    private static int reportUsage(ParameterException problem) {
        PrintWriter err = problem.getCommandLine().getErr();
        String command = problem.getCommandLine().getCommandSpec().qualifiedName();
        err.println(command + ": " + Text.printableLines(String.valueOf(problem.getMessage())));
        UnmatchedArgumentException.printSuggestions(problem, err);
        err.println("See '" + command + " --help'.");
        return FloeCommand.BAD_INPUT;
    }

    private static int reportFailure(Exception failure, CommandLine line, ParseResult parsed) throws Exception {
        Throwable cause = failure instanceof UncheckedIOException wrapper ? wrapper.getCause() : failure;
        if (!(cause instanceof FloeException || cause instanceof IOException)) throw failure;
        String message = cause instanceof FloeException ? String.valueOf(cause.getMessage()) : cause.toString();
        line.getOut().flush();
        line.getErr().println(line.getCommandSpec().qualifiedName() + ": " + Text.printableLines(message));
        return FloeCommand.BAD_INPUT;
    }

    @Command(
            name = "floe",
            synopsisSubcommandLabel = "COMMAND",
            description = "Runs programs on the Floe transport engine, and looks inside them.")
    static final class Root extends FloeCommand {
        @Override
        public Integer call() {
            spec.commandLine().usage(err());
            return BAD_INPUT;
        }
    }
}
