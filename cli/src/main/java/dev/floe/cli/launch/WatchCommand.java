package dev.floe.cli.launch;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Shell;
import dev.floe.probes.process.Hosts;
import dev.floe.probes.process.RemoteShell;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe watch}. */
@Command(
        name = "watch",
        description =
                "Run an MPI job in C, C++, Fortran or Python so that 'why', 'top' and the others can see into it.",
        customSynopsis = {
            "floe watch [OPTION...] COMMAND [ARG...]",
            "       floe watch [OPTION...] --print-env [COMMAND...]"
        },
        footer = "%nExits as the command does, or with 1 when it has hung or --strict finds an error.",
        preprocessor = WatchCommand.OptionsEndAtCommand.class)
public final class WatchCommand extends FloeCommand {

    @Option(names = "--name", paramLabel = "JOB", description = "The job's name. By default, the program's.")
    @Nullable
    String name;

    @Option(
            names = "--hang-timeout",
            paramLabel = "TIME",
            description = "When the job has hung for so long, print what 'floe why' would, save a snapshot and end it.")
    @Nullable
    Duration hangTimeout;

    @Mixin
    OnErrorOptions onError = new OnErrorOptions();

    @Mixin
    CallLogOptions callLog = new CallLogOptions();

    @Option(
            names = "--mpicc",
            paramLabel = "COMPILER",
            description = "The C compiler of the job's MPI, where the command does not show which MPI that is.")
    @Nullable
    String mpicc;

    @Option(
            names = "--print-env",
            description = "Run nothing, but print the shell commands after which a script's jobs are watched.")
    boolean printEnvironment;

    @Option(
            names = "--hosts",
            paramLabel = "LIST",
            description =
                    "The other hosts that --hang-timeout reads. By default, those of the command or the batch job.")
    @Nullable
    String hosts;

    @Option(
            names = "--remote-shell",
            paramLabel = "COMMAND",
            description = "What runs a command on those hosts. By default, ssh without asking for a password.")
    String remoteShell = "ssh -o BatchMode=yes";

    @Parameters(paramLabel = "COMMAND", description = "The launcher or the script, with its arguments.")
    List<String> command = new ArrayList<>();

    static final class OptionsEndAtCommand implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> arguments, CommandSpec spec, ArgSpec option, Map<String, Object> info) {
            spec.parser().stopAtPositional(true);
            return false;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!printEnvironment && !System.getProperty("sun.java.command", "").startsWith("dev.floe.cli.Main watch")) {
            throw new FloeException("this command takes the place of its process, so run it from your own shell");
        }
        if (command.isEmpty() && !printEnvironment)
            throw new FloeException("name the command to watch, as in: floe watch mpirun -n 4 ./app");
        if (hangTimeout != null && printEnvironment)
            throw new FloeException(
                    "--hang-timeout needs a job to run. Put 'floe watch --hang-timeout TIME' before the script instead of --print-env");
        if (name != null && name.isBlank())
            throw new FloeException("--name is empty. Give the job a name, or leave the option out");

        if (hangTimeout != null && WatchLaunch.isOneOfSeveralRanks())
            throw new FloeException(
                    "--hang-timeout must see the whole job. Put 'floe watch' before the launcher, not after it");

        WatchLaunch launch = new WatchLaunch(command, name, mpicc, err());
        launch.variables.putAll(onError.variables());
        Optional<LoggedCalls> calls = callLog.open(launch.id, printEnvironment, err());
        calls.map(LoggedCalls::variables).ifPresent(launch.variables::putAll);
        boolean staysBesideJob = hangTimeout != null || (calls.isPresent() && !WatchLaunch.isOneOfSeveralRanks());
        if (!staysBesideJob && !printEnvironment) return launch.become();

        NativeCommand plain = NativeCommand.fromOwnArguments(command.size());
        Optional<NativeCommand> watched = launch.withMonitor(plain, !printEnvironment);
        if (printEnvironment) return print(plain, watched.orElse(plain));
        if (watched.isEmpty()) return launch.cannotStart(plain.become());
        WatchedRanks ranks = new WatchedRanks(
                command,
                launch.id,
                hosts == null ? List.of() : Hosts.parse(hosts),
                RemoteShell.words(remoteShell),
                err());
        int status = new WatchedJob(ranks, hangTimeout, calls, err()).run(watched.get());
        return status < 0 ? launch.cannotStart(-status) : status;
    }

    private int print(NativeCommand plain, NativeCommand watched) {
        watched.environment().forEach((variable, value) -> {
            if (!value.equals(plain.environment().get(variable)))
                out().println("export " + variable + "=" + Shell.join(List.of(NativeCommand.text(value))));
        });
        return FINE;
    }
}
