package dev.floe.probes.os;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A program of the host that reads lines and answers with lines. */
public record Program(Path path) {
    private static final int LIMIT_SECONDS = 120;

    /** The first of these that is on the {@code PATH}. */
    public static Optional<Program> find(String... names) {
        for (String name : names) {
            for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
                Optional<Program> found = in(folder, name).or(() -> in(folder, name + ".exe"));
                if (found.isPresent()) return found;
            }
        }
        return Optional.empty();
    }

    private static Optional<Program> in(String folder, String name) {
        try {
            Path path = Path.of(folder, name);
            boolean usable = !folder.isEmpty() && Files.isRegularFile(path) && Files.isExecutable(path);
            return usable ? Optional.of(new Program(path)) : Optional.empty();
        } catch (InvalidPathException _) {
            return Optional.empty();
        }
    }

    /** Keeps the user's agents and debuggers out of a tool that is a JVM, and keeps gdb off the network. */
    public static ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "DEBUGINFOD_URLS")
                .forEach(builder.environment()::remove);
        return builder;
    }

    /** Runs it with no input. */
    public List<String> run(String... arguments) throws IOException {
        return run(List.of(arguments), List.of());
    }

    /** Gives what the program printed on both of its streams, whatever its exit status. */
    public List<String> run(List<String> arguments, Collection<String> input) throws IOException {
        List<String> command = new ArrayList<>(List.of(path.toString()));
        command.addAll(arguments);
        // Files instead of pipes: neither side can block the other, so one time limit covers everything.
        Path question = Files.createTempFile("floe-", ".in");
        Path answer = Files.createTempFile("floe-", ".out");
        try {
            Files.write(question, String.join("\n", input).concat("\n").getBytes(StandardCharsets.UTF_8));
            ProcessBuilder builder = builder(command)
                    .redirectInput(question.toFile())
                    .redirectOutput(Redirect.to(answer.toFile()))
                    .redirectErrorStream(true);
            builder.environment().put("LC_ALL", "C");

            await(builder.start());
            return new String(Files.readAllBytes(answer), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } finally {
            Files.deleteIfExists(question);
            Files.deleteIfExists(answer);
        }
    }

    private void await(Process process) throws IOException {
        try {
            if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
                throw new IOException(path + " did not answer within " + LIMIT_SECONDS + " s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while waiting for " + path, e);
        } finally {
            process.destroyForcibly();
        }
    }
}
