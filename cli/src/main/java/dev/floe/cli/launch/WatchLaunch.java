package dev.floe.cli.launch;

import dev.floe.cli.kit.Terminal;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Platform;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.StaleFiles;
import dev.floe.engine.text.Text;
import dev.floe.probes.monitor.JobCommand;
import dev.floe.probes.monitor.MonitorBuild;
import dev.floe.probes.monitor.MpiFamily;
import dev.floe.probes.monitor.MpiHeaders;
import dev.floe.probes.monitor.UcpMonitor;
import dev.floe.probes.os.OwnFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts a command with the monitor. */
public final class WatchLaunch {
    private static final int ENOENT = 2;
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    /** How the ids of the command's jobs begin. */
    final String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());

    /** What the monitor is to find in its environment. */
    final Map<String, String> variables = new LinkedHashMap<>();

    private final List<String> command;
    private final @Nullable String name;
    private final @Nullable String mpicc;
    private final PrintWriter err;

    /** @param command the last arguments of this process */
    public WatchLaunch(List<String> command, @Nullable String name, @Nullable String mpicc, PrintWriter err) {
        this.command = command;
        this.name = name;
        this.mpicc = mpicc;
        this.err = err;
    }

    /** Makes the first call into C, which takes a twentieth of a second, while the caller does something else. */
    public static void warmUp() {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                Platform.require();
                CFunction.libc("getpid").callInt();
            } catch (FloeException _) {
                // The caller meets the same trouble, and reports it.
            }
        });
    }

    /** Takes the place of this process. Returns only when that has failed, with the status to exit with. */
    public int become() throws IOException {
        NativeCommand plain = NativeCommand.fromOwnArguments(command.size());
        return cannotStart(withMonitor(plain, true).orElse(plain).become());
    }

    /** Gives nothing where the job must run unwatched, and then says why. */
    Optional<NativeCommand> withMonitor(NativeCommand plain, boolean mustRun) {
        // A command that cannot be started gets only the message about that.
        if (mustRun && JobCommand.executable(command.getFirst()).isEmpty()) return Optional.empty();
        try {
            JobCommand job = new JobCommand(command);
            MpiHeaders headers =
                    mpicc != null ? MpiHeaders.ofWrapper(mpicc) : job.callsUcpItself() ? null : MpiHeaders.of(job);
            MpiFamily family =
                    headers != null ? headers.family() : job.launcher().orElse(MpiFamily.MPICH);
            List<String> flags = Pattern.compile("\\s+")
                    .splitAsStream(System.getenv().getOrDefault("FLOE_WATCH_CFLAGS", ""))
                    .filter(flag -> !flag.isEmpty())
                    .toList();
            MonitorBuild build = headers != null ? new MonitorBuild(headers, flags) : UcpMonitor.build(cache(), flags);
            Path library = build.libraryIn(cache(), () -> {
                if (Terminal.isError()) say(err, "building the monitor for this MPI, which happens once");
            });

            Path stateFolder = FloeDirectory.prepare();
            StaleFiles.prune(stateFolder);
            // Each rank that runs this command for itself would come to another id.
            if (!isOneOfSeveralRanks()) variables.put("FLOE_WATCH_ID", id);
            OnErrorOptions.addDefaults(variables);
            if (name != null) variables.put("FLOE_WATCH_NAME", name);
            if (plain.environment().containsKey("FLOE_DIR")) variables.put("FLOE_DIR", stateFolder.toString());
            NativeCommand watched = Preload.addTo(plain, preloadable(library, stateFolder), family, variables);
            // Only the launcher needs it, so it is not among the variables that go to other hosts.
            if (OnErrorOptions.reportsFaults(variables))
                watched.environment().put("FLOE_WATCH_EPILOGUE", NativeCommand.raw(epilogue()));
            return Optional.of(watched);
        } catch (FloeException | IOException e) {
            String cause = String.valueOf(e.getMessage()).replaceFirst("\\.$", "");
            say(err, cause + ". The job runs unwatched.");
            return Optional.empty();
        }
    }

    /** What a launcher that fails runs last, with its output on standard input, the time of its start in $0 and its status in $1. */
    private String epilogue() {
        return "unset LD_PRELOAD JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS; exec "
                + RankCommand.briefTool("triage", "--watched", id) + " --since $0 --status $1 >&2";
    }

    static boolean isOneOfSeveralRanks() {
        return Stream.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")
                .anyMatch(size -> !System.getenv().getOrDefault(size, "1").equals("1"));
    }

    static Path cache() {
        return OwnFiles.cache("monitors").toAbsolutePath();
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

    int cannotStart(int errno) {
        say(err, "cannot start " + command.getFirst() + ": " + Errno.describe(errno));
        return errno == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
    }

    /** Prints a line of {@code floe watch}'s own among the job's output. */
    static void say(PrintWriter err, String text) {
        err.println("floe watch: " + Text.printable(text));
        err.flush();
    }
}
