package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Threads;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One host's end of {@code --hosts}: a {@code floe ps --serve} behind the remote shell, which gives a capture at once
 * and another for each line that it is sent. It ends with its input, so watching costs one login and leaves nothing.
 */
final class RemoteHost {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int COMMAND_NOT_FOUND = 127;
    private final String name;
    private final RemoteShell shell;
    private @Nullable Login login;
    private @Nullable String problem;
    private long failedAt;
    private boolean asked;

    RemoteHost(String name, RemoteShell shell) {
        this.name = name;
        this.shell = shell;
    }

    /** Asks for a capture, without waiting for it. */
    void ask() {
        if (asked) return;
        if (login != null && login.askAgain()) {
            asked = true;
        } else if (problem == null || System.nanoTime() - failedAt > RETRY_NANOS) {
            close();
            login = new Login(name, shell.command(name, "ps", "--serve"));
            asked = true;
        }
    }

    /** The answer, or a gap. A host that has failed is not waited for until it has answered again. */
    Capture answer(long deadlineNanos) throws InterruptedException {
        if (!asked || login == null) return gap();
        String line = login.lines.poll(problem == null ? deadlineNanos - System.nanoTime() : 0, TimeUnit.NANOSECONDS);
        if (line == null) {
            if (problem == null)
                problem = "nothing came within " + Text.duration(shell.timeout().toNanos());
            return gap();
        }
        asked = false;
        if (!CaptureLine.isIn(line)) return login.hasAnswered ? again(deadlineNanos) : fail(line);
        try {
            Capture capture = CaptureLine.decode(line, name);
            login.hasAnswered = true;
            problem = null;
            return capture;
        } catch (IOException e) {
            return fail("its answer cannot be read (" + Objects.requireNonNullElse(e.getMessage(), "it is cut short")
                    + ")");
        }
    }

    // A remote shell that passes no input on gives one capture for each login.
    private Capture again(long deadlineNanos) throws InterruptedException {
        close();
        ask();
        return answer(deadlineNanos);
    }

    private Capture fail(String cause) {
        close();
        problem = cause;
        failedAt = System.nanoTime();
        return gap();
    }

    private Capture gap() {
        return new Capture(List.of(), List.of(new Gap(name, "", String.valueOf(problem))));
    }

    void close() {
        if (login != null) login.end();
        login = null;
    }

    /** A running remote shell. Its queue gets each capture, and at last the reason why it ended. */
    private static final class Login {
        final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        boolean hasAnswered;
        private final String host;
        private final Process process;
        private volatile @Nullable String cure;
        private volatile String complaint = "the remote shell ended";

        Login(String host, List<String> command) {
            this.host = host;
            ProcessBuilder builder = new ProcessBuilder(command);
            try {
                SshPrompts.refuse(builder);
            } catch (IOException _) {
                // Without a folder for temporary files, BatchMode and the time limit remain.
            }
            try {
                process = builder.start();
            } catch (IOException e) {
                throw new FloeException(
                        "cannot run the remote shell " + command.getFirst()
                                + ". Install it, or name another with --remote-shell.",
                        e);
            }
            Threads.startDaemon("floe-remote", this::listen);
        }

        private void listen() {

            Thread errors = Threads.startDaemon("floe-remote-errors", this::keepLastComplaint);
            try (BufferedReader in = process.inputReader(StandardCharsets.UTF_8)) {
                for (String line = in.readLine(); line != null; line = in.readLine()) {
                    if (CaptureLine.isIn(line)) lines.add(line);
                }
                int status = process.waitFor();
                errors.join(1000);
                if (status == COMMAND_NOT_FOUND) cure = "Say where floe is on that host with --remote-floe.";
                lines.add(complaint + " (status " + status + ")" + (cure == null ? "" : ". " + cure));
            } catch (IOException | InterruptedException e) {
                lines.add("the connection broke");
            }
        }

        private void keepLastComplaint() {
            try (BufferedReader in = process.errorReader(StandardCharsets.UTF_8)) {
                for (String line = in.readLine(); line != null; line = in.readLine()) {
                    if (line.isBlank() || cure != null) continue;
                    complaint = line.replaceAll("^@ +| +@$", "").strip();
                    cure = SshPrompts.cure(complaint, host).orElse(null);
                }
            } catch (IOException _) {
                // Ending the login closes the stream under this reader.
            }
        }

        boolean askAgain() {
            try {
                process.getOutputStream().write('\n');
                process.getOutputStream().flush();
                return true;
            } catch (IOException ended) {
                return false;
            }
        }

        void end() {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroy();
            children.forEach(ProcessHandle::destroy);
        }
    }
}
