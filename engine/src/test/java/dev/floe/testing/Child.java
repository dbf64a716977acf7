package dev.floe.testing;

import static org.junit.jupiter.api.Assertions.fail;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A process that a test started. Closing it ends the process and its descendants. */
public final class Child implements AutoCloseable {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final int SHOWN_CHARACTERS = 4000;

    private final Process process;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;

    /** How a process ended. */
    public record Result(int status, String out, String err) {}

    private Child(Process process) {
        this.process = process;
        readers = List.of(copy(process.getInputStream(), out), copy(process.getErrorStream(), err));
    }

    public static Child start(ProcessBuilder builder) {
        try {
            return new Child(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Child start(Map<String, String> environment, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        return start(builder);
    }

    /** Runs a command to its end, with nothing on its standard input. */
    public static Result run(Map<String, String> environment, List<String> command) {
        try (Child child = start(environment, command)) {
            return child.finish();
        }
    }

    /** The command that runs a class on the tests' class path, in a JVM that starts quickly. */
    public static List<String> java(Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(JAVA, "--enable-native-access=ALL-UNNAMED"));
        command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    public Process process() {
        return process;
    }

    public long pid() {
        return process.pid();
    }

    public String out() {
        return out.toString(StandardCharsets.UTF_8);
    }

    public String err() {
        return err.toString(StandardCharsets.UTF_8);
    }

    /** Writes to the standard input. */
    public void type(String text) {
        try {
            process.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until either output stream holds the text. */
    public void awaitOutput(String text) {
        Await.until(() -> "no '" + text + "' in:\n" + lastOutput(), () -> {
            boolean ended = readers.stream().noneMatch(Thread::isAlive);
            boolean found = out().contains(text) || err().contains(text);
            if (ended && !found) fail("ended without '" + text + "':\n" + lastOutput());
            return found;
        });
    }

    /** Sends a signal, such as {@code STOP}, to a process that this test started. */
    public static void signal(long pid, String name) {
        Result sent = run(Map.of(), List.of("sh", "-c", "kill -" + name + " " + pid));
        if (sent.status() != 0) fail(sent.err());
    }

    /** Closes the standard input and waits for the end. */
    public Result finish() {
        try {
            process.getOutputStream().close();
            if (!process.waitFor(Await.DEADLINE.toSeconds(), TimeUnit.SECONDS)) {
                fail("still running:\n" + lastOutput());
            }
            for (Thread reader : readers) reader.join(Await.DEADLINE);
            return new Result(process.exitValue(), out(), err());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    // All of a long output would push the name of the failed test out of the build's last lines.
    private String lastOutput() {
        return Stream.of(out(), err())
                .map(text -> text.substring(Math.max(0, text.length() - SHOWN_CHARACTERS)))
                .collect(Collectors.joining());
    }

    private static Thread copy(InputStream from, OutputStream to) {
        return Thread.ofPlatform().daemon().start(() -> {
            try (from) {
                from.transferTo(to);
            } catch (IOException _) {
                // Ending the process closes its streams under the reader.
            }
        });
    }
}
