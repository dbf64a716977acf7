package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.os.Proc;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Asks gdb for a process's native stacks, and makes the command that opens it. */
record Gdb(Debuggee process) {
    private static final int MAX_FRAMES = 20_000;
    private static final int MAX_QUOTED_LINES = 12;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Pattern THREAD = Pattern.compile("Thread (\\d{1,9}) \\((?:Thread 0x(\\p{XDigit}{1,16}))?.*?"
            + "(?:LWP|process) (\\d{1,9})\\)?(?: \"(.*)\")?.*\\):");
    private static final Pattern PYTHON = Pattern.compile("Symbol \"_PyRuntime\" is .*?0x(\\p{XDigit}{1,16}).*");
    private static final String DONE = "floe: done";
    private static final Pattern ANSWERED = Pattern.compile("(?m)" + DONE + "$");
    private static final Pattern FRAME = Pattern.compile(
            "#\\d+ +(?:0x(\\p{XDigit}{1,16}) in )?(.+?)(?: \\([^()]*\\))?(?: at (.+):(\\d{1,9})| from .+)?");

    /** Stops the process for as long as it takes to read every thread. */
    List<NativeThread> threads() throws IOException {
        // Without -c, one bad stack ends the listing. Before 8.3 gdb lacks it, and lists no frame.
        List<String> answer = List.of();
        for (String flags : List.of("-c ", "")) {
            ProcessBuilder command = Program.builder(listing(flags));
            command.environment().put("LC_ALL", "C");
            // A listing must be plain text, whatever the terminal.
            command.environment().put("TERM", "dumb");
            // gdb stays attached while Python's memory is read.
            try (DebuggerPipe gdb = new DebuggerPipe(command)) {
                if (!gdb.await(ANSWERED, PATIENCE) && !gdb.hasEnded())
                    throw new FloeException("gdb did not read " + process.name() + " within two minutes.");
                answer = gdb.answer().lines().toList();
                List<NativeThread> threads = parse(answer);
                if (threads.stream().anyMatch(thread -> !thread.frames().isEmpty())) return threads;
            }
        }
        throw new FloeException(refusal(answer));
    }

    private List<String> listing(String flags) {
        List<String> command = command(List.of(
                "set width 0",
                "set print frame-arguments none",
                "set print frame-info location-and-address",
                "set filename-display absolute",
                "thread apply all " + flags + "backtrace " + MAX_FRAMES,
                "info address _PyRuntime",
                "echo \\n" + DONE + "\\n"));
        command.add(1, "-nx");
        return command;
    }

    /** The command that opens gdb on a process, and runs some commands first. */
    List<String> command(List<String> first) {
        Program program = Program.find("gdb")
                .orElseThrow(() -> new FloeException("native stacks need gdb, which is not on the PATH. Install it, as"
                        + " with 'apt install gdb' or 'dnf install gdb'."));
        List<String> command = new ArrayList<>(List.of(program.path().toString(), "-q"));
        for (String setting : List.of("print thread-events", "print symbol-loading", "pagination", "confirm"))
            command.addAll(List.of("-iex", "set " + setting + " off"));
        command.addAll(process.arguments());
        for (String line : first) command.addAll(List.of("-ex", line));
        return command;
    }

    private List<NativeThread> parse(List<String> answer) {
        MemoryMap map = process.map();
        Map<Long, List<NativeFrame>> python = answer.stream()
                .map(PYTHON::matcher)
                .filter(Matcher::matches)
                .findFirst()
                .map(runtime -> PythonStacks.read(process, map, Long.parseUnsignedLong(runtime.group(1), 16)))
                .orElse(Map.of());
        List<NativeThread> threads = new ArrayList<>();
        long address = 0;
        for (String line : answer) {
            Matcher thread = THREAD.matcher(line);
            Matcher frame = FRAME.matcher(line);
            if (thread.matches()) {
                threads.add(thread(thread, python));
                address = 0;
            } else if (frame.matches() && !threads.isEmpty()) {
                // An old gdb gives the address only with the innermost of inlined frames.
                if (frame.group(1) != null) address = Long.parseUnsignedLong(frame.group(1), 16);
                boolean hasSource = frame.group(3) != null;
                threads.getLast()
                        .frames()
                        .add(map.frameAt(
                                frame.group(2).equals(NativeThread.SIGNAL_FRAME) ? 0 : address,
                                frame.group(2),
                                hasSource ? frame.group(3) : "",
                                hasSource ? Integer.parseInt(frame.group(4)) : 0));
            }
        }
        threads.sort(Comparator.comparingInt(NativeThread::number));
        return threads;
    }

    private NativeThread thread(Matcher heading, Map<Long, List<NativeFrame>> python) {
        long id = Long.parseLong(heading.group(3));
        long pthread = heading.group(2) == null ? 0 : Long.parseUnsignedLong(heading.group(2), 16);
        String name = heading.group(4);
        // An old gdb does not print the name.
        if (name == null)
            name = process.isLive()
                    ? Proc.text(Proc.of(process.pid(), "task/" + id + "/comm")).orElse("")
                    : "";
        return new NativeThread(
                Integer.parseInt(heading.group(1)),
                id,
                name,
                new ArrayList<>(),
                python.getOrDefault(id, python.getOrDefault(pthread, List.of())));
    }

    private String refusal(List<String> answer) {
        String unread = "gdb read no stack of " + process.name() + ". It said: "
                + answer.stream()
                        .filter(line -> !line.isBlank() && !line.equals(DONE))
                        .limit(MAX_QUOTED_LINES)
                        .collect(Collectors.joining(" "));
        if (!process.isLive()) return unread;
        Optional<String> tracer = Proc.field(Proc.of(process.pid(), "status"), "TracerPid");
        if (tracer.isEmpty()) return process.name() + " has ended.";
        if (answer.stream().noneMatch(line -> line.contains("ptrace"))) return unread;
        return "gdb may not attach to " + process.name() + ": "
                + whyRefused(tracer.get(), Proc.ptraceScope().orElse("0"));
    }

    private static String whyRefused(String tracer, String ptraceScope) {
        if (!tracer.equals("0")) return "process " + tracer + " traces it already. Leave that debugger first.";
        if (ptraceScope.equals("3")) return "kernel.yama.ptrace_scope is 3, which forbids ptrace until the next boot.";
        if (!ptraceScope.equals("0")) {
            return "kernel.yama.ptrace_scope is " + ptraceScope
                    + ". Allow ptrace with 'sudo sysctl kernel.yama.ptrace_scope=0'.";
        }
        return "the kernel refused ptrace. Run this as the process's own user; in a container, start that with"
                + " --cap-add=SYS_PTRACE.";
    }
}
