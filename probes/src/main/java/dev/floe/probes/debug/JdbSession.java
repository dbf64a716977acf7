package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.report.SourceFinder;
import dev.floe.engine.text.StackFrames;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Variable;
import dev.floe.probes.model.FaultState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs jdb on a rank. It answers commands out of turn, so each is sent only after the prompt for it. */
public final class JdbSession {
    private static final String LANDING = "dev.floe.engine.fault.Freeze.landing";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration TIME_TO_STOP_AGAIN = Duration.ofSeconds(3);
    private static final Pattern PROMPT = Pattern.compile("(?m)^(> |(?! ).*\\[\\d+] )\\z");
    private static final Pattern IN_FRAME = Pattern.compile("(?m)^(?! ).*\\[\\d+] \\z");
    private static final Pattern HIT = Pattern.compile("(?s)Breakpoint hit.*\\[1] \\z");
    private static final Pattern FRAME = Pattern.compile("(?m)^ +\\[(\\d+)] (\\S+) (\\(.*\\))$");
    private static final Pattern RUNS_ON = Pattern.compile("(cont|next|step|stepi|step up)");

    private final ProcessState process;
    private final DebuggerPipe jdb;
    private final Console console;

    private JdbSession(ProcessState process, DebuggerPipe jdb, Console console) {
        this.process = process;
        this.jdb = jdb;
        this.console = console;
    }

    /** Returns when the user leaves jdb or the commands run out. A frozen rank stays frozen. */
    public static void run(ProcessState process, Console console) throws IOException {
        String program = find(process).toString();
        String address = DebugPort.HOST + ":" + DebugPort.open(process);
        ProcessBuilder command = Program.builder(List.of(
                program,
                "-J-Duser.language=en",
                "-J-Duser.country=US",
                "-J-XX:TieredStopAtLevel=1",
                "-attach",
                address));
        try (DebuggerPipe jdb = new DebuggerPipe(command)) {
            JdbSession session = new JdbSession(process, jdb, console);
            session.expect(PROMPT);
            if (process.phase() == Phase.FROZEN) session.land();
            session.converse();
        }
    }

    private static Path find(ProcessState process) {
        for (String home : List.of(process.javaHome(), System.getProperty("java.home"))) {
            Path jdb = Path.of(home, "bin", "jdb");
            if (Files.isExecutable(jdb)) return jdb;
        }
        return Program.find("jdb")
                .map(Program::path)
                .orElseThrow(() -> new FloeException("found no jdb. It is part of the JDK, but not of a JRE; install"
                        + " a JDK, or attach an IDE with --listen."));
    }

    private void land() throws IOException {
        jdb.send("stop in " + LANDING);
        expect(HIT);
        ask("clear " + LANDING);
        String stack = ask("where");
        ask("use " + copySources(stack));
        for (FaultState fault : process.faults().reversed()) {
            for (Matcher frame = FRAME.matcher(stack); frame.find(); ) {
                if (!describe(frame).equals(fault.frame())) continue;
                ask("up " + (Integer.parseInt(frame.group(1)) - 1));
                console.out().println("jdb is in " + Text.printable(fault.frame()) + ". Try 'locals' and 'where'.");
                return;
            }
        }
        console.out()
                .println("The exception's frames are gone, so jdb is in the fault handler; try 'dump failure'."
                        + " To keep the frames, start the job with --freeze-on CLASS.");
    }

    // jdb groups the digits of line numbers.
    private static String describe(Matcher frame) {
        return frame.group(2) + frame.group(3).replace(",", "");
    }

    /** jdb reads sources from folders only, so those of the stack are copied out of wherever they are. */
    private Path copySources(String stack) throws IOException {
        Path folder = process.companion(".sources");
        SourceFinder sources = NativeReport.sourcesOf(process.reading().image());
        for (Matcher frame = FRAME.matcher(stack); frame.find(); ) {
            StackTraceElement element = StackFrames.parse(describe(frame));
            if (element == null) continue;
            Path copy = folder.resolve(SourceFinder.pathOf(element)).normalize();
            List<String> lines = copy.startsWith(folder) && !Files.exists(copy) ? sources.lines(element) : List.of();
            if (lines.isEmpty()) continue;
            Files.createDirectories(copy.resolveSibling(".").normalize());
            Files.write(copy, lines);
        }
        return folder;
    }

    private void converse() throws IOException {
        console.out().print(Text.printable(jdb.answer().lines().toList().getLast()));
        console.out().flush();
        jdb.relayTo(console.out());
        while (!jdb.hasEnded()) {
            String command = console.readLine();
            if (command == null) {
                console.out().println();
                return;
            }
            if (!console.interactive()) console.out().println(Text.printable(command));
            jdb.send(command);
            jdb.await(PROMPT, console.interactive() ? TIME_TO_STOP_AGAIN : Variable.FOREVER);
            if (RUNS_ON.matcher(command).matches()) jdb.await(IN_FRAME, TIME_TO_STOP_AGAIN);
        }
    }

    private String ask(String command) throws IOException {
        jdb.send(command);
        expect(IN_FRAME);
        return jdb.answer();
    }

    private void expect(Pattern pattern) throws IOException {
        if (!jdb.await(pattern, PATIENCE)) {
            throw new FloeException("jdb could not reach process " + process.pid() + ". It said: "
                    + jdb.answer().strip());
        }
    }
}
