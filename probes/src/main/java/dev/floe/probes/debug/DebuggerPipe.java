package dev.floe.probes.debug;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Threads;
import dev.floe.engine.text.Text;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Talks to a debugger through pipes, one command and one answer at a time. */
final class DebuggerPipe implements AutoCloseable {
    private static final int TIME_TO_LEAVE_SECONDS = 10;

    private final Process process;
    /** It drops what a debugger that has ended cannot take, which the next wait finds. */
    private final PrintWriter commands;

    private final StringBuilder answer = new StringBuilder();
    private @Nullable PrintWriter audience;
    private boolean ended;

    DebuggerPipe(ProcessBuilder command) throws IOException {
        process = command.redirectErrorStream(true).start();
        commands = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8), true);
        Threads.startDaemon("floe-debugger", this::listen);
    }

    /** Shows everything that the debugger says from now on. */
    synchronized void relayTo(@Nullable PrintWriter out) {
        audience = out;
    }

    void send(String command) {
        synchronized (this) {
            answer.setLength(0);
        }
        commands.println(command);
    }

    /** Waits until the answer to the last command holds a pattern. False when the time or the debugger ends first. */
    synchronized boolean await(Pattern pattern, Duration limit) throws InterruptedIOException {
        Deadline deadline = Deadline.after(limit);
        try {
            while (!pattern.matcher(answer).find()) {
                if (ended || deadline.hasPassed()) return false;
                wait(Math.max(1, deadline.remainingMillis(1000)));
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the debugger");
        }
    }

    synchronized String answer() {
        return answer.toString();
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    private void listen() {
        try (Reader output = process.inputReader(StandardCharsets.UTF_8)) {
            char[] chunk = new char[8192];
            for (int count = output.read(chunk); count >= 0; count = output.read(chunk)) {
                heard(new String(chunk, 0, count));
            }
        } catch (IOException _) {
            // Ending the debugger closes its output under the reader.
        }
        synchronized (this) {
            ended = true;
            notifyAll();
        }
    }

    private synchronized void heard(String text) {
        answer.append(text);
        if (audience != null) {
            audience.print(Text.printableLines(text));
            audience.flush();
        }
        notifyAll();
    }

    /** Ends the debugger's input, at which it detaches and leaves. */
    @Override
    public void close() {
        relayTo(null);
        commands.close();
        try {
            process.waitFor(TIME_TO_LEAVE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        process.destroyForcibly();
    }
}
