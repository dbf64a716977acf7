package dev.floe.probes.host;

import dev.floe.probes.os.ChildJvm;
import dev.floe.probes.os.Proc;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The JDK's tools, and whether one process may look into another. The process looked into is a {@code cat} of our own. */
final class DebuggingCheckups {
    private static final String PERMIT = "sysctl kernel.yama.ptrace_scope=0, or docker run --cap-add=SYS_PTRACE";

    private DebuggingCheckups() {}

    static Checkup jdk() {
        Path home = Path.of(System.getProperty("java.home"));
        String which = System.getProperty("java.vendor") + " " + Runtime.version() + " in " + home;
        List<String> missing = Stream.of("javac", "jcmd", "jdb", "jhsdb", "jfr")
                .filter(tool -> !Files.isExecutable(home.resolve("bin").resolve(tool)))
                .toList();
        return missing.isEmpty()
                ? Checkup.ok("JDK", which)
                : Checkup.warning(
                        "JDK",
                        which + " lacks " + String.join(", ", missing),
                        "Install a full JDK 25, and point JAVA_HOME at it.");
    }

    static List<Checkup> all() {
        List<Checkup> checkups = new ArrayList<>();
        try {
            Process sibling = new ProcessBuilder("/bin/cat").start();
            try {
                List<String> outcomes = trial(sibling.pid());
                checkups.add(singleCopy(outcome(outcomes, "process_vm_readv")));
                checkups.add(ptrace(outcome(outcomes, "ptrace")));
                checkups.add(gdb(sibling.pid()));
            } finally {
                sibling.destroyForcibly();
            }
        } catch (IOException e) {
            checkups.add(Checkup.problem(
                    "processes",
                    "a trial process failed: " + e.getMessage(),
                    "See 'ulimit -u', and the room in the temporary folder."));
        }
        checkups.add(Program.find("addr2line", "llvm-symbolizer")
                .map(program -> Checkup.ok("symbolizer", program.path().toString()))
                .orElse(Checkup.note(
                        "symbolizer",
                        "neither addr2line nor llvm-symbolizer is on the PATH, so 'floe triage' shows no source lines",
                        "Install binutils.")));
        return checkups;
    }

    private static List<String> trial(long sibling) throws IOException {
        List<String> command = new ArrayList<>(ChildJvm.command(SiblingTrial.class, Path.of("/dev/null")));
        command.add(Long.toString(sibling));
        Program java = new Program(Path.of(command.removeFirst()));
        return java.run(command, List.of());
    }

    private static String outcome(List<String> outcomes, String call) {
        return outcomes.stream()
                .filter(line -> line.startsWith(call + ": "))
                .findFirst()
                .orElse(call + ": the process that tried it died");
    }

    private static Checkup singleCopy(String outcome) {
        if (outcome.endsWith(": works"))
            return Checkup.ok("single copy", "one process read its sibling's memory with process_vm_readv");
        return Checkup.warning(
                "single copy",
                outcome + yama() + ". Large messages of UCX and MPI take two copies, or fail",
                "Allow it (" + PERMIT + "), or do without: UCX_TLS=^cma, OMPI_MCA_smsc=^cma.");
    }

    private static Checkup ptrace(String outcome) {
        if (outcome.endsWith(": works")) return Checkup.ok("ptrace", "one process traced its sibling");
        return Checkup.warning(
                "ptrace", outcome + yama() + ". Debuggers cannot attach to running ranks", "Allow it: " + PERMIT + ".");
    }

    private static String yama() {
        return Proc.ptraceScope()
                .map(scope -> " (ptrace_scope is " + scope + ")")
                .orElse("");
    }

    private static Checkup gdb(long sibling) throws IOException {
        Optional<Program> gdb = Program.find("gdb");
        if (gdb.isEmpty()) {
            return Checkup.warning(
                    "gdb",
                    "not on the PATH, so 'floe attach' and 'floe stacks' show no native frames",
                    "Install gdb: apt install gdb, or dnf install gdb.");
        }
        List<String> lines =
                gdb.get().run("-nx", "-batch", "-readnever", "-p", Long.toString(sibling), "-ex", "backtrace 1");
        if (lines.stream().anyMatch(line -> line.startsWith("#0"))) {
            return Checkup.ok("gdb", gdb.get().path() + " attached to a process and read its stack");
        }
        String said = lines.stream()
                .filter(line -> line.contains("ptrace:"))
                .findFirst()
                .orElse(lines.isEmpty() ? "no output" : lines.getFirst());
        return Checkup.warning(
                "gdb",
                gdb.get().path() + " could not attach: " + said,
                "If ptrace is refused, allow it: " + PERMIT + ". Otherwise reinstall gdb.");
    }
}
