package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.os.Proc;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks gdb for a process's native stacks, and makes the command that opens it. */
final class Gdb {
    private static final int MOST_FRAMES = 20_000;
    private static final Pattern THREAD =
            Pattern.compile("Thread (\\d{1,9}) \\(.*?(?:LWP|process) (\\d{1,9})\\)?(?: \"(.*)\")?.*\\):");
    private static final Pattern FRAME = Pattern.compile(
            "#\\d+ +(?:0x(\\p{XDigit}{1,16}) in )?(.+?)(?: \\([^()]*\\))?(?: at (.+):(\\d{1,9})| from .+)?");

    private final Program program;

    Gdb() {
        program = Program.find("gdb")
                .orElseThrow(() -> new FloeException("native stacks need gdb, which is not on the PATH. Install it, as"
                        + " with 'apt install gdb' or 'dnf install gdb'."));
    }

    /** Stops the process for as long as it takes to read every thread. */
    List<NativeThread> threads(long pid) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-batch", "-nx", "-p", Long.toString(pid)));
        for (String command : List.of(
                "set width 0",
                "set print frame-arguments none",
                "set print frame-info location-and-address",
                "set filename-display absolute",
                "thread apply all -c backtrace " + MOST_FRAMES)) {
            arguments.addAll(List.of("-ex", command));
        }
        List<String> answer = program.run(arguments, List.of());
        List<NativeThread> threads = parse(answer, MemoryMap.of(pid));
        if (threads.isEmpty()) throw new FloeException(refusal(pid, answer));
        return threads;
    }

    /** The command that opens gdb on a process, and runs some commands first. */
    List<String> command(long pid, List<String> first) {
        List<String> command = new ArrayList<>(List.of(program.path().toString(), "-q"));
        command.addAll(List.of("-iex", "set print thread-events off", "-iex", "set pagination off"));
        command.addAll(List.of("-ex", "set confirm off", "-ex", quietly("attach " + pid)));
        for (String line : first) command.addAll(List.of("-ex", line));
        return command;
    }

    static String quietly(String command) {
        return "pipe " + command + " | cat >/dev/null";
    }

    private static List<NativeThread> parse(List<String> answer, MemoryMap map) {
        List<NativeThread> threads = new ArrayList<>();
        List<NativeFrame> frames = new ArrayList<>();
        for (String line : answer) {
            Matcher thread = THREAD.matcher(line);
            Matcher frame = FRAME.matcher(line);
            if (thread.matches()) {
                frames = new ArrayList<>();
                String name = thread.group(3) == null ? "" : thread.group(3);
                threads.add(new NativeThread(
                        Integer.parseInt(thread.group(1)), Long.parseLong(thread.group(2)), name, frames));
            } else if (frame.matches()) {
                long address = frame.group(1) == null ? 0 : Long.parseUnsignedLong(frame.group(1), 16);
                boolean hasSource = frame.group(3) != null;
                frames.add(map.frameAt(
                        address,
                        frame.group(2),
                        hasSource ? frame.group(3) : "",
                        hasSource ? Integer.parseInt(frame.group(4)) : 0));
            }
        }
        threads.sort(Comparator.comparingInt(NativeThread::number));
        return threads;
    }

    private static String refusal(long pid, List<String> answer) {
        Optional<String> tracer = Proc.field(Proc.of(pid, "status"), "TracerPid");
        if (tracer.isEmpty()) return "process " + pid + " has ended.";
        if (answer.stream().noneMatch(line -> line.contains("ptrace"))) {
            return "gdb read no thread of process " + pid + ": " + String.join(" ", answer);
        }
        return "gdb may not attach to process " + pid + ": "
                + whyRefused(tracer.get(), Proc.ptraceScope().orElse("0"));
    }

    static String whyRefused(String tracer, String ptraceScope) {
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
