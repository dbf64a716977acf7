package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Java stacks through ptrace with the JDK's {@code jhsdb}, for a process that cannot answer. */
final class Jhsdb {
    private static final Pattern THREAD = Pattern.compile("\"(.*)\" #\\d+ .*");
    private static final Pattern FRAME =
            Pattern.compile(" - (\\S+)\\.([^.\\s(]+)\\(.*?\\) @bci=-?\\d+(?:, line=(\\d{1,9}))?.*");

    private Jhsdb() {}

    static List<ThreadStack> stacks(ProcessState process) throws IOException {
        // It must be of the very build that the process runs.
        Path program = Path.of(process.javaHome(), "bin", "jhsdb");
        if (!Files.isExecutable(program)) {
            throw new FloeException("it cannot answer, and its Java installation has no jhsdb to read it with");
        }
        List<String> answer = new Program(program).run("jstack", "--pid", Long.toString(process.pid()));
        List<ThreadStack> threads = new ArrayList<>();
        for (String line : answer) {
            Matcher thread = THREAD.matcher(line);
            Matcher frame = FRAME.matcher(line);
            if (thread.matches()) threads.add(new ThreadStack(thread.group(1), new ArrayList<>()));
            if (frame.matches() && !threads.isEmpty() && !ThreadStack.isGenerated(describe(frame))) {
                threads.getLast().frames().add(describe(frame));
            }
        }
        if (!threads.isEmpty()) return threads;
        String complaint = answer.stream()
                .filter(line -> line.contains("Error") || line.contains("ERROR"))
                .findFirst()
                .orElse("it printed no threads");
        throw new FloeException("it cannot answer, and jhsdb, which needs ptrace, cannot read it: " + complaint);
    }

    private static String describe(Matcher frame) {
        return ThreadStack.frame(
                frame.group(1), frame.group(2), frame.group(3) == null ? -1 : Integer.parseInt(frame.group(3)));
    }
}
