package dev.floe.cli.debug;

import dev.floe.cli.inspect.LocalTargetOptions;
import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Terminal;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Text;
import dev.floe.probes.debug.Console;
import dev.floe.probes.debug.CoreFile;
import dev.floe.probes.debug.DebugPort;
import dev.floe.probes.debug.FaultReader;
import dev.floe.probes.debug.GdbSession;
import dev.floe.probes.debug.JdbSession;
import dev.floe.probes.debug.NativeReport;
import dev.floe.probes.debug.RankControl;
import dev.floe.probes.model.FaultState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Target;
import dev.floe.probes.symbols.Elf;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe attach}. */
@Command(
        name = "attach",
        description = "Print a rank's fault, and open the fitting debugger in the failing frame.",
        footer = "%nThe debugger takes its commands from standard input when that is no terminal."
                + "%nA frozen rank stays frozen when the debugger leaves; 'floe resume' ends that.")
public final class AttachCommand extends FloeCommand {
    enum Debugger {
        JDB,
        GDB,
        SHELL
    }

    @Mixin
    LocalTargetOptions targets = new LocalTargetOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description =
                    "JOB:RANK, a pid or a core dump. JOB means its rank that froze first, or else an MPI job's first rank. Left out, it means a frozen rank.")
    @Nullable
    String name;

    @Option(
            names = "--debugger",
            paramLabel = "jdb|gdb|shell",
            description = "By default, gdb for a native fault or process, and jdb otherwise.")
    @Nullable
    Debugger debugger;

    @Option(names = "--listen", description = "Open no debugger, but print the host and port for an IDE's.")
    boolean listen;

    @Option(names = "--then-resume", description = "Resume the rank when the debugger leaves.")
    boolean thenResume;

    @Option(names = "--exe", paramLabel = "FILE", description = "The program of a core dump, if it has moved.")
    @Nullable
    Path exe;

    /** A crashed JVM or a watched rank runs this, and waits for it. */
    @Option(names = "--announce", hidden = true)
    boolean announce;

    @Option(names = "--snapshot", hidden = true)
    boolean savesSnapshot;

    @Override
    public Integer call() throws IOException {
        if (listen && (thenResume || (debugger != null && debugger != Debugger.JDB))) {
            throw new FloeException("--listen is for an IDE's Java debugger; leave out --debugger and --then-resume.");
        }
        if (name != null && new File(name).isFile() && Elf.of(Path.of(name)) == Elf.CORE)
            return open(new CoreFile(Path.of(name)));
        if (exe != null) throw new FloeException("--exe goes with a core dump. Name one, or leave the option out.");
        TargetOptions anywhere = targets.anywhere();
        try (Target target = anywhere.meansUnlistedJob(name) ? anywhere.openNative(name) : targets.open(name)) {
            ProcessState process = choose(target);
            if (process.isNative() && (listen || debugger == Debugger.JDB || (thenResume && process.isUnwatched())))
                throw new FloeException("that is a UCX or MPI process, not Floe's, so only gdb can attach to it.");
            if (thenResume) return attachInTurn(target, process);
            if (!announce) return attach(process);
            if (process.isNative()) new FaultAnnouncer(target.source(), process.jobId(), out()).announce(savesSnapshot);
            else out().print(NativeReport.announce(process.path()));
            out().flush();
            return FINE;
        }
    }

    private int open(CoreFile core) throws IOException {
        if (listen || thenResume || (debugger != null && debugger != Debugger.GDB))
            throw new FloeException("only gdb opens a core dump; leave out --debugger, --listen and --then-resume.");
        Path program = exe != null ? CoreFile.requireProgram(exe) : core.program(List::of);
        out().println(Text.printable("floe: core dump of " + program + ", " + core.describe()));
        GdbSession.run(core, program, console());
        out().flush();
        return FINE;
    }

    private ProcessState choose(Target target) {
        List<ProcessState> processes = target.processes();
        boolean named = !TargetOptions.isLeftOut(name);
        if (named && processes.size() == 1) return processes.getFirst();
        // The first to fail is the culprit more often than those that follow. Of a dead one, the report is shown.
        Optional<ProcessState> failed = processes.stream()
                .filter(process -> process.phase() == Phase.FROZEN
                        || (!process.faults().isEmpty() && (named || process.phase() == Phase.DEAD)))
                .min(Comparator.comparing((ProcessState process) -> process.phase() != Phase.FROZEN)
                        .thenComparingLong(process -> process.faults().isEmpty()
                                ? 0
                                : process.faults().getLast().at()));
        if (failed.isPresent()) return failed.get();
        ProcessState first =
                processes.stream().filter(RankControl::isAlive).findFirst().orElse(processes.getFirst());
        // The shell stops no process.
        if (debugger == Debugger.SHELL && processes.size() == 1) return first;
        if (!named || !first.isNative()) {
            throw new FloeException("no rank of " + target.name() + " is frozen. Name one, as in 'floe attach "
                    + target.name() + ":" + first.rank() + "', or see them all with 'floe stacks'.");
        }
        err().println(Text.printable("floe: no rank is frozen, so this is rank " + first.rank() + ". Name another as "
                + target.name() + ":RANK."));
        err().flush();
        return first;
    }

    /** The ranks of a job share one terminal, so those that fail together get their debuggers one after another. */
    private int attachInTurn(Target target, ProcessState process) throws IOException {
        Path turn = FloeDirectory.companion(target.job().processes().getFirst().path(), ".turn");
        try (FileChannel lock = FileChannel.open(turn, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            int status = attach(process);
            RankControl.resume(process);
            return status;
        }
    }

    private int attach(ProcessState process) throws IOException {
        List<FaultState> faults = process.faults();
        for (FaultState fault : faults)
            out().println(Text.printableLines(fault.report().isEmpty() ? fault.cause() : fault.report()));
        out().flush();
        boolean crashed = faults.stream().anyMatch(fault -> fault.kind().equals("native"));
        Debugger chosen =
                debugger != null ? debugger : process.isNative() || (crashed && !listen) ? Debugger.GDB : Debugger.JDB;
        if (chosen != Debugger.SHELL) requireAttachable(process, crashed && chosen == Debugger.JDB);
        if (listen) return listen(process);
        switch (chosen) {
            case JDB -> JdbSession.run(process, console());
            case GDB -> GdbSession.run(process, console());
            case SHELL -> shell(process);
        }
        out().flush();
        if (!thenResume
                && !process.isUnwatched()
                && RankControl.isAlive(process)
                && FaultReader.isFrozen(process.path())) {
            err().println("floe: " + RankNames.inJob(List.of(process)) + " is still frozen. End that with 'floe resume "
                    + process.pid() + "' or 'floe kill " + process.pid() + "'.");
        }
        return FINE;
    }

    private static void requireAttachable(ProcessState process, boolean javaDebuggerAfterCrash) {
        String who = RankNames.inJob(List.of(process));
        if (process.phase() == Phase.UNKNOWN) {
            throw new FloeException(who + " runs in another container or host. Attach there.");
        }
        if (!RankControl.isAlive(process)) {
            throw new FloeException(who + " has ended, so no debugger can attach. Start the job with '--on-error"
                    + " freeze' to hold a rank at its fault.");
        }
        if (javaDebuggerAfterCrash) {
            throw new FloeException(
                    who + " crashed in native code, where a Java debugger cannot follow. Use '--debugger gdb'.");
        }
    }

    private int listen(ProcessState process) throws IOException {
        out().println("Listening for a Java debugger at " + DebugPort.HOST + ":" + DebugPort.open(process));
        out().flush();
        err().println("floe: JDWP has no authentication: any user of this host can take over the process through that"
                + " port. From another host, tunnel to it with ssh -L.");
        return FINE;
    }

    private void shell(ProcessState process) {
        String pid = Long.toString(process.pid());
        String[] arguments = process.isUnwatched()
                ? new String[] {"shell", pid}
                : new String[] {
                    "shell", "--state-dir", process.path().resolveSibling("").toString(), pid
                };
        commands().execute(out(), err(), arguments);
    }

    private Console console() {
        return new Console(System.in, out(), Terminal.isInput());
    }
}
