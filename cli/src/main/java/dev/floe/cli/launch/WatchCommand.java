package dev.floe.cli.launch;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Terminal;
import dev.floe.cli.kit.TimeOption;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Shell;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Text;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.Leftovers;
import dev.floe.probes.monitor.JobCommand;
import dev.floe.probes.monitor.MonitorBuild;
import dev.floe.probes.monitor.MpiHeaders;
import dev.floe.probes.process.Hosts;
import dev.floe.probes.process.RemoteShell;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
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
        footer = "%nFor example: floe watch mpirun -n 4 ./app%nExits as the command does, or with 1 when it has hung.",
        sortOptions = false,
        preprocessor = WatchCommand.OptionsEndAtCommand.class)
public final class WatchCommand extends FloeCommand {
    private static final int ENOENT = 2;
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    @Option(names = "--name", paramLabel = "JOB", description = "The job's name. By default, the program's.")
    @Nullable
    String name;

    @Option(
            names = "--hang-timeout",
            paramLabel = "TIME",
            converter = TimeOption.class,
            description = "When the job has hung for so long, print what 'floe why' would, save a snapshot and end it.")
    @Nullable
    Duration hangTimeout;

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

        if (hangTimeout != null && isOneOfSeveralRanks())
            throw new FloeException(
                    "--hang-timeout must see the whole job. Put 'floe watch' before the launcher, not after it");

        NativeCommand plain = NativeCommand.fromOwnArguments(command.size());
        String id = HexFormat.of().formatHex(Platform.randomBytes(4));
        boolean canRun =
                printEnvironment || JobCommand.executable(command.getFirst()).isPresent();
        Optional<NativeCommand> watched = canRun ? withMonitor(plain, id) : Optional.empty();
        if (printEnvironment) return print(plain, watched.orElse(plain));
        err().flush();
        if (hangTimeout == null || watched.isEmpty())
            return cannotStart(watched.orElse(plain).become());
        WatchedRanks ranks = new WatchedRanks(
                command, id, hosts == null ? List.of() : Hosts.parse(hosts), RemoteShell.words(remoteShell), err());
        int status = new WatchedJob(ranks, hangTimeout, err()).run(watched.get());
        return status < 0 ? cannotStart(-status) : status;
    }

    private Optional<NativeCommand> withMonitor(NativeCommand plain, String id) {
        try {
            Path stateFolder = FloeDirectory.prepare();
            Leftovers.prune(stateFolder);
            MpiHeaders headers = mpicc == null ? MpiHeaders.of(new JobCommand(command)) : MpiHeaders.ofWrapper(mpicc);
            List<String> flags = Pattern.compile("\\s+")
                    .splitAsStream(System.getenv().getOrDefault("FLOE_WATCH_CFLAGS", ""))
                    .filter(flag -> !flag.isEmpty())
                    .toList();
            Path library = new MonitorBuild(headers, flags).libraryIn(cache(), () -> {
                if (Terminal.isError())
                    err().println("floe watch: building the monitor for this MPI, which happens once");
                err().flush();
            });

            Map<String, String> variables = new LinkedHashMap<>();
            // Each rank that runs this command for itself would come to another id.
            if (!isOneOfSeveralRanks()) variables.put("FLOE_WATCH_ID", id);
            if (name != null) variables.put("FLOE_WATCH_NAME", name);
            if (plain.environment().containsKey("FLOE_DIR")) variables.put("FLOE_DIR", stateFolder.toString());
            return Optional.of(Preload.addTo(plain, preloadable(library, stateFolder), headers.family(), variables));
        } catch (FloeException | IOException e) {
            String cause = String.valueOf(e.getMessage()).replaceFirst("\\.$", "");
            err().println("floe watch: " + Text.printable(cause) + ". The job runs unwatched.");
            return Optional.empty();
        }
    }

    private static boolean isOneOfSeveralRanks() {
        return Stream.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")
                .anyMatch(size -> !System.getenv().getOrDefault(size, "1").equals("1"));
    }

    private static Path cache() {
        String chosen = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return (chosen.isEmpty() ? Path.of(home, ".cache") : Path.of(chosen))
                .toAbsolutePath()
                .resolve("floe/monitors");
    }

    // LD_PRELOAD and the launchers' lists have no way to quote their separators.
    private static Path preloadable(Path library, Path stateFolder) throws IOException {
        Pattern separator = Pattern.compile("[\\s:;,$]");
        if (!separator.matcher(library.toString()).find()) return library;
        Path link = stateFolder.resolve(Integer.toHexString(library.hashCode()) + "-" + MonitorBuild.FILE_NAME);
        if (separator.matcher(link.toString()).find())
            throw new FloeException("the path " + library
                    + " has a character that LD_PRELOAD cannot hold. Set XDG_CACHE_HOME to a plainer one");
        try {
            Files.createSymbolicLink(link, library);
        } catch (FileAlreadyExistsException _) {
            // An earlier job has made it.
        }
        return link;
    }

    private int print(NativeCommand plain, NativeCommand watched) {
        watched.environment().forEach((variable, value) -> {
            if (!value.equals(plain.environment().get(variable)))
                out().println("export " + variable + "=" + Shell.join(List.of(NativeCommand.text(value))));
        });
        return FINE;
    }

    private int cannotStart(int errno) {
        err().println("floe watch: cannot start " + Text.printable(command.getFirst()) + ": " + Errno.describe(errno));
        return errno == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
    }
}
