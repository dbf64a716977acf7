package dev.floe.probes.debug;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.SignalAction;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Variable;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs gdb on a process, in the frame that faulted or that called MPI. */
public final class GdbSession {
    private static final Pattern PROMPT = Pattern.compile("(?m)^(\\(gdb\\) | *>)\\z");
    private static final int SIGINT = 2;
    private static final int SIG_IGN = 1;

    private GdbSession() {}

    /** Returns when the user leaves gdb or the commands run out. A frozen rank stays frozen. */
    public static void run(ProcessState process, Console console) throws IOException {
        Gdb gdb = new Gdb(Debuggee.live(process.pid()));
        List<String> first = process.isNative()
                ? inUsersFrame(gdb.threads(), WatchedFaults.failingThread(process), console)
                : inFaultingFrame(process, gdb.threads());
        open(gdb, first, console);
    }

    /** Opens a core dump. Its first thread is the one that failed. */
    public static void run(CoreFile core, Path program, Console console) throws IOException {
        Gdb gdb = new Gdb(Debuggee.dumped(core, program));
        List<NativeThread> threads = gdb.threads();
        open(gdb, inUsersFrame(threads, threads.getFirst().id(), console), console);
    }

    private static void open(Gdb gdb, List<String> first, Console console) throws IOException {
        console.out().flush();
        if (console.interactive()) {
            onTerminal(new ProcessBuilder(gdb.command(first)));
        } else {
            first.addFirst("set prompt (gdb) ");
            throughPipes(Program.builder(gdb.command(first)), console);
        }
    }

    private static List<String> inFaultingFrame(ProcessState jvm, List<NativeThread> threads) throws IOException {
        Optional<Path> log = NativeReport.errorLog(jvm.path(), jvm.reading().image());
        long faulting = log.isEmpty() ? 0 : JvmErrorLog.read(log.get()).threadId();
        // The JVM raises these itself all the time, for null checks and safepoints.
        List<String> commands =
                new ArrayList<>(List.of("handle SIGSEGV SIGBUS SIGFPE SIGILL SIGUSR2 nostop noprint pass"));
        for (NativeThread thread : threads) {
            if (thread.id() == faulting) commands.addAll(select(thread, thread.faultingFrame()));
        }
        return commands;
    }

    /** Takes the thread that failed, or else the first that is inside MPI, or else the main one. */
    private static List<String> inUsersFrame(List<NativeThread> threads, long failed, Console console) {
        NativeThread thread = threads.stream()
                .min(Comparator.comparing((NativeThread each) -> each.id() != failed)
                        .thenComparing(each -> !each.isFrozenByUcx())
                        .thenComparing(each -> each.isMonitors() || each.call().isEmpty()))
                .orElseThrow();
        if (!thread.python().isEmpty()) console.out().println("Python's frames, which gdb does not show:");
        thread.python().forEach(frame -> console.out().println("  " + Text.printable(frame.name())));
        return select(thread, thread.id() == failed ? thread.usersFrameAtFault() : thread.usersFrame());
    }

    private static List<String> select(NativeThread thread, int frame) {
        List<String> commands = new ArrayList<>();
        // gdb starts in the first thread, and would print its innermost frame once more.
        if (thread.number() != 1) commands.add("thread " + thread.number());
        commands.add("frame " + frame);
        return commands;
    }

    private static void throughPipes(ProcessBuilder command, Console console) throws IOException {

        try (DebuggerPipe gdb = new DebuggerPipe(command)) {
            gdb.await(PROMPT, Variable.FOREVER);
            console.out().print(Text.printableLines(gdb.answer()));
            gdb.relayTo(console.out());
            while (!gdb.hasEnded()) {
                String line = console.readLine();
                console.out().println(line == null ? "quit" : Text.printable(line));
                if (line == null) return;
                // To gdb an empty line means the last command again.
                gdb.send(line.isEmpty() ? "#" : line);
                gdb.await(PROMPT, Variable.FOREVER);
            }
        }
    }

    /** Ctrl-C is for gdb, but the terminal sends it to this process too. */
    private static void onTerminal(ProcessBuilder command) throws IOException {
        Process gdb = command.inheritIO().start();
        SignalAction before = SignalAction.of(SIGINT);
        CFunction.libc("signal").callLong(SIGINT, SIG_IGN);
        gdb.onExit().join();
        before.install(SIGINT);
    }
}
