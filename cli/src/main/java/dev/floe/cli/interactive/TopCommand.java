package dev.floe.cli.interactive;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Terminal;
import dev.floe.engine.api.FloeException;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.StateSource;
import dev.floe.probes.process.Target;
import dev.floe.tui.Settings;
import dev.floe.tui.Top;
import dev.floe.tui.draw.TerminalAbilities;
import dev.floe.tui.view.Tab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalInt;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe top}. */
@Command(
        name = "top",
        description = "Watch jobs full-screen: rates, traffic, pools, queues, variables, faults and findings.",
        footer = "%nPress ? for the keys. Without a terminal it prints one frame.")
public final class TopCommand extends FloeCommand {
    private static final int PRINTED_WIDTH = 120;

    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description = "JOB, JOB:RANK, a pid or a snapshot file. By default, every job.")
    @Nullable
    String target;

    @Option(
            names = "--view",
            paramLabel = "VIEW",
            description =
                    "The first view: ranks, traffic, pools, caches, queues, endpoints, vars, errors, stacks or events.")
    Tab view = Tab.RANKS;

    @Option(
            names = {"-d", "--interval"},
            paramLabel = "TIME",
            description = "The time between readings. By default, 1s.")
    Duration interval = Duration.ofSeconds(1);

    @Option(names = "--read-only", description = "Forbid whatever would change a rank: set, resume, kill and debug.")
    boolean readOnly;

    @Option(names = "--once", description = "Print one frame, also on a terminal.")
    boolean once;

    @Option(names = "--ascii", description = "Draw with ASCII alone.")
    boolean ascii;

    @Option(names = "--no-color", description = "Draw without colour, as NO_COLOR does.")
    boolean noColour;

    @Option(names = "--no-mouse", description = "Leave the mouse to the terminal, for selecting text.")
    boolean noMouse;

    @Option(
            names = "--prefix",
            paramLabel = "DIR",
            description = "Where UCX, MPI or libfabric is installed, for the variable view.")
    @Nullable
    Path prefix;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        if (interval.toMillis() < 100 || interval.toHours() > 24)
            throw new FloeException("--interval takes 100ms to 24h");
        if (target == null && !TargetOptions.CURRENT.isBound()) {
            try (StateSource source = targets.source()) {
                return show(source, "", OptionalInt.empty());
            }
        }
        try (Target found = targets.openActivity(target)) {
            return show(found.source(), found.job().id(), found.rank());
        }
    }

    private int show(StateSource source, String jobId, OptionalInt rank) throws IOException {
        Top top = new Top(
                source, new Settings(jobId, rank, view, interval, readOnly, !noMouse, look(), prefix, this::debug));
        boolean fullScreen = Terminal.isInput() && Terminal.canRedraw();
        try {
            if (fullScreen && !once) top.run();
            else top.print(printedWidth()).forEach(out()::println);
        } catch (InterruptedException _) {
            // The caller wants it to end.
        }
        out().flush();
        return FINE;
    }

    private TerminalAbilities look() {
        boolean basic = term().matches("linux|ansi|cons.*|.*-(8|16)?color|vt\\d+");
        int colours = noColour || !Terminal.allowsColour() || term().startsWith("vt") ? 0 : basic ? 8 : 256;
        // The launcher replaces the C locale, and passes on what it was.
        boolean unicode = System.getProperty("native.encoding", "").equalsIgnoreCase("UTF-8")
                && !System.getProperty("floe.locale", "").matches("C|POSIX")
                && !term().startsWith("vt");
        return new TerminalAbilities(colours, ascii || !unicode);
    }

    private static String term() {
        return System.getenv().getOrDefault("TERM", "");
    }

    private static int printedWidth() {
        String columns = System.getenv().getOrDefault("COLUMNS", "");
        return columns.matches("\\d{2,3}") ? Math.max(40, Integer.parseInt(columns)) : PRINTED_WIDTH;
    }

    private String debug(ProcessState process) {
        String pid = Long.toString(process.pid());
        String[] arguments = process.isUnwatched()
                ? new String[] {"attach", pid}
                : new String[] {"attach", "--state-dir=" + process.path().getParent(), pid};
        StringWriter complaint = new StringWriter();
        // Ctrl-C is the debugger's.
        Object former = Signals.register("INT", () -> {});
        try {
            int status = commands().execute(out(), new PrintWriter(complaint), arguments);
            return status == FINE ? "" : complaint.toString().strip().replace('\n', ' ');
        } finally {
            Signals.unregister("INT", former);
        }
    }
}
