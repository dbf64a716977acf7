package dev.floe.probes.debug;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Text;
import dev.floe.engine.variable.Variable;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Runs gdb on a process, in the frame that faulted. */
public final class GdbSession {
    private static final Pattern PROMPT = Pattern.compile("(?m)^(\\(gdb\\) | *>)\\z");
    private static final int SIGINT = 2;
    private static final int SIG_IGN = 1;
    private static final int SIGACTION_BYTES = 152;

    private GdbSession() {}

    /** Returns when the user leaves gdb or the commands run out. A frozen rank stays frozen. */
    public static void run(ProcessState process, Console console) throws IOException {
        Optional<Path> log =
                NativeReport.errorLog(process.path(), process.reading().image());
        long faulting = log.isEmpty() ? 0 : JvmErrorLog.read(log.get()).threadId();
        // The JVM raises these itself all the time, for null checks and safepoints.
        List<String> setUp = List.of(Gdb.quietly("handle SIGSEGV SIGBUS SIGFPE SIGILL SIGUSR2 nostop noprint pass"));
        run(process.pid(), thread -> thread.id() == faulting, setUp, console);
    }

    /** The same for a process that is not Floe's, which UCX may have frozen. */
    public static void runOnNative(long pid, Console console) throws IOException {
        run(pid, NativeThread::isFrozenByUcx, List.of(), console);
    }

    private static void run(long pid, Predicate<NativeThread> faulted, List<String> setUp, Console console)
            throws IOException {
        Gdb gdb = new Gdb();
        List<String> first = new ArrayList<>(setUp);
        gdb.threads(pid).stream().filter(faulted).findFirst().ifPresent(thread -> {
            first.add(Gdb.quietly("thread " + thread.number()));
            first.add("frame " + thread.faultingFrame());
        });
        console.out().flush();
        if (console.interactive()) {
            onTerminal(new ProcessBuilder(gdb.command(pid, first)));
        } else {
            first.addFirst("set prompt (gdb) ");
            throughPipes(Program.builder(gdb.command(pid, first)), console);
        }
    }

    private static void throughPipes(ProcessBuilder command, Console console) throws IOException {

        try (Dialogue gdb = new Dialogue(command)) {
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
        CFunction sigaction = CFunction.libc("sigaction");
        try (Arena arena = Arena.ofConfined()) {
            long before = arena.allocate(SIGACTION_BYTES, Long.BYTES).address();
            sigaction.callInt(SIGINT, 0, before);
            CFunction.libc("signal").callLong(SIGINT, SIG_IGN);
            gdb.onExit().join();
            sigaction.callInt(SIGINT, before, 0);
        }
    }
}
