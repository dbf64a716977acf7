package dev.floe.cli;

import dev.floe.cli.check.CheckCommand;
import dev.floe.cli.control.SetCommand;
import dev.floe.cli.debug.AttachCommand;
import dev.floe.cli.debug.KillCommand;
import dev.floe.cli.debug.ResumeCommand;
import dev.floe.cli.debug.StacksCommand;
import dev.floe.cli.demo.DemoCommand;
import dev.floe.cli.doctor.DoctorCommand;
import dev.floe.cli.info.InfoCommand;
import dev.floe.cli.inspect.CleanCommand;
import dev.floe.cli.inspect.ExplainCommand;
import dev.floe.cli.inspect.InspectCommand;
import dev.floe.cli.inspect.MetricsCommand;
import dev.floe.cli.inspect.PsCommand;
import dev.floe.cli.inspect.WhyCommand;
import dev.floe.cli.interactive.CompletionCommand;
import dev.floe.cli.interactive.ShellCommand;
import dev.floe.cli.interactive.TopCommand;
import dev.floe.cli.kit.CommandSet;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.TimeOption;
import dev.floe.cli.launch.ExecCommand;
import dev.floe.cli.launch.RunCommand;
import dev.floe.cli.launch.WatchCommand;
import dev.floe.cli.perf.PerfCommand;
import dev.floe.cli.recording.DiffCommand;
import dev.floe.cli.recording.RecordCommand;
import dev.floe.cli.recording.ReportCommand;
import dev.floe.cli.recording.SnapshotCommand;
import dev.floe.cli.recording.TraceCommand;
import dev.floe.cli.soak.SoakCommand;
import dev.floe.cli.triage.TriageCommand;
import dev.floe.engine.text.Text;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Assembles the {@code floe} command line, and turns bad input into one line and status 2. */
public final class Commands {
    private static final Map<String, Class<? extends FloeCommand>> COMMANDS = new LinkedHashMap<>();

    static {
        COMMANDS.put("watch", WatchCommand.class);
        COMMANDS.put("run", RunCommand.class);
        COMMANDS.put("exec", ExecCommand.class);
        COMMANDS.put("demo", DemoCommand.class);
        COMMANDS.put("perf", PerfCommand.class);
        COMMANDS.put("soak", SoakCommand.class);
        COMMANDS.put("info", InfoCommand.class);
        COMMANDS.put("check", CheckCommand.class);
        COMMANDS.put("doctor", DoctorCommand.class);
        COMMANDS.put("ps", PsCommand.class);
        COMMANDS.put("inspect", InspectCommand.class);
        COMMANDS.put("why", WhyCommand.class);
        COMMANDS.put("explain", ExplainCommand.class);
        COMMANDS.put("stacks", StacksCommand.class);
        COMMANDS.put("metrics", MetricsCommand.class);
        COMMANDS.put("top", TopCommand.class);
        COMMANDS.put("shell", ShellCommand.class);
        COMMANDS.put("set", SetCommand.class);
        COMMANDS.put("attach", AttachCommand.class);
        COMMANDS.put("resume", ResumeCommand.class);
        COMMANDS.put("kill", KillCommand.class);
        COMMANDS.put("clean", CleanCommand.class);
        COMMANDS.put("record", RecordCommand.class);
        COMMANDS.put("report", ReportCommand.class);
        COMMANDS.put("trace", TraceCommand.class);
        COMMANDS.put("snapshot", SnapshotCommand.class);
        COMMANDS.put("diff", DiffCommand.class);
        COMMANDS.put("triage", TriageCommand.class);
        COMMANDS.put("completion", CompletionCommand.class);
    }

    private Commands() {}

    /** Every command. */
    public static CommandLine all() {
        return build(COMMANDS);
    }

    /** See {@link CommandSet#toRun}. */
    public static CommandLine toRun(String... arguments) {
        Class<? extends FloeCommand> named = arguments.length == 0 ? null : COMMANDS.get(arguments[0]);
        return named == null ? all() : build(Map.of(arguments[0], named));
    }

    private static CommandLine build(Map<String, Class<? extends FloeCommand>> commands) {
        CommandLine line = new CommandLine(new Root());
        commands.forEach(line::addSubcommand);
        return line.registerConverter(Duration.class, new TimeOption())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setHelpFactory(new GroupedHelp.Factory())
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
        return FloeCommand.reportFailure(line.getCommandSpec().qualifiedName(), failure, line.getOut(), line.getErr());
    }

    @Command(
            name = "floe",
            synopsisSubcommandLabel = "COMMAND",
            description = "Looks inside MPI jobs, and runs programs on Floe's own transport engine.")
    static final class Root extends FloeCommand implements CommandSet {
        @Option(
                names = {"-V", "--version"},
                description = "Show the version, as 'floe info -v' does.")
        boolean version;

        @Override
        public Integer call() {
            if (version) return spec.commandLine().execute("info", "-v");
            spec.commandLine().usage(err());
            return BAD_INPUT;
        }

        @Override
        public CommandLine all() {
            return Commands.all();
        }

        @Override
        public CommandLine toRun(String... arguments) {
            return Commands.toRun(arguments);
        }
    }
}
