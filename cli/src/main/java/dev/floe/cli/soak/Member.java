package dev.floe.cli.soak;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Threads;
import dev.floe.probes.os.OwnFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command's hold on one of its processes. */
final class Member implements AutoCloseable {
    static final long SHARED_MEMORY_BYTES = 128 << 20;
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final Duration SETTLING_TIME = Duration.ofMillis(500);
    private static final String END = "end";
    private static final int SIGCONT = 18;
    private static final int SIGSTOP = 19;

    private final String name;
    private final Path log;
    private final Process process;
    private final PrintWriter orders;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private long port;

    Member(Members group, int number, long seed, Class<?> main) throws IOException {
        name = "rank " + number;
        log = group.folder.resolve("rank-" + number + ".log");
        List<String> command = new ArrayList<>(group.isolation);
        command.add(OwnFiles.JAVA);
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC", "-Xmx256m", Gauges.TRACKING));
        // Without this, a collection leaves some garbage in place, which would count as growth.
        command.add("-XX:MarkSweepDeadRatio=0");
        command.addAll(List.of("-Xlog:disable", "-Xlog:all=warning:stderr"));
        // The first has only TCP, so that every run has both transports.
        if (number == 0) command.add("-Dfloe.mca.transport=tcp");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(Integer.toString(group.count - 1), Long.toString(seed)));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.appendTo(log.toFile()));
        builder.environment().put("FLOE_DIR", group.stateFolder().toString());
        process = builder.start();
        orders = new PrintWriter(process.outputWriter(), true);
        orders.println(group.secret);
        Threads.startDaemon("floe-soak-answers", this::collectAnswers);
    }

    /** The prefix that mounts a small private {@code /dev/shm}; empty where the host does not allow that. */
    static List<String> isolation() throws InterruptedException {
        List<String> prefix = new ArrayList<>(List.of("unshare", "--mount"));
        if (Platform.userId() != 0) prefix.add("--map-root-user");
        String mount = "mount -t tmpfs -o size=" + SHARED_MEMORY_BYTES + " tmpfs /dev/shm";
        prefix.addAll(List.of("sh", "-c", mount + " && exec \"$@\"", "sh"));
        try {
            ProcessBuilder trial = new ProcessBuilder(
                    Stream.concat(prefix.stream(), Stream.of("true")).toList());
            return trial.redirectError(Redirect.DISCARD).start().waitFor() == 0 ? prefix : List.of();
        } catch (IOException noUnshare) {
            return List.of();
        }
    }

    private void collectAnswers() {
        try (BufferedReader in = process.inputReader()) {
            for (String line = in.readLine(); line != null; line = in.readLine()) answers.add(line);
        } catch (IOException _) {
            // Killing the process closes its streams under the reader.
        }
        answers.add(END);
    }

    /** Waits until it listens. */
    long port() throws Finding, InterruptedException {
        if (port == 0) port = answer().getFirst();
        return port;
    }

    long pid() {
        return process.pid();
    }

    List<Long> ask(MemberCommand order, Long... numbers) throws Finding, InterruptedException {
        port();
        orders.println(Stream.concat(Stream.of(order), Stream.of(numbers))
                .map(String::valueOf)
                .collect(Collectors.joining(" ")));
        return answer();
    }

    private List<Long> answer() throws Finding, InterruptedException {
        String line = answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        if (line == null) throw new Finding(name + " does not answer");
        if (line.equals(END)) throw new Finding(name + " ended with status " + process.waitFor() + "; see " + log);
        return Stream.of(line.split(" ")).map(Long::valueOf).toList();
    }

    /** Measures until its descriptors stand still, since a link is released some ticks after its end. */
    Usage usageAtRest() throws Finding, InterruptedException {
        Usage usage = Usage.of(ask(MemberCommand.MEASURE));
        while (true) {
            Thread.sleep(SETTLING_TIME);
            Usage earlier = usage;
            usage = Usage.of(ask(MemberCommand.MEASURE));
            if (usage.descriptors() == earlier.descriptors()) return usage;
        }
    }

    void stopFor(Duration time) throws InterruptedException {
        signal(SIGSTOP);
        try {
            Thread.sleep(time);
        } finally {
            signal(SIGCONT);
        }
    }

    private void signal(int number) {
        if (process.isAlive()) CFunction.libc("kill").callInt(process.pid(), number);
    }

    /** Lets it close its workers and exit. */
    void finish() throws Finding, InterruptedException {
        orders.close();
        if (!process.waitFor(PATIENCE)) throw new Finding(name + " hangs in its close");
        if (process.exitValue() != 0)
            throw new Finding(name + " ended with status " + process.exitValue() + "; see " + log);
    }

    /** Kills it. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public String toString() {
        return name;
    }
}
