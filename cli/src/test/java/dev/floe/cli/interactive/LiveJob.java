package dev.floe.cli.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.LocalSource;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Stencil;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** A {@link Stencil} job under {@code floe run}, compiled from its source so that a fault can show its lines. */
public record LiveJob(Path folder, Child launcher) implements AutoCloseable {
    public static LiveJob start(Path folder, int ranks) throws IOException {
        Path program = Path.of("../engine/src/test/java/dev/floe/testing/Stencil.java");
        Path source = Files.copy(program, folder.resolve("Stencil.java"));
        Files.writeString(source, Files.readString(source).replaceFirst("package .*;", ""));
        Child launcher = Cli.start(
                Map.of(
                        "FLOE_DIR",
                        folder.resolve("state").toString(),
                        "XDG_CACHE_HOME",
                        folder.resolve("cache").toString()),
                "run",
                "-n",
                Integer.toString(ranks),
                "--name",
                "stencil",
                "--on-error",
                "freeze",
                source.toString(),
                folder.toString());
        LiveJob job = new LiveJob(folder, launcher);
        Await.until(
                () -> "the job did not start: " + launcher.err(),
                () -> new LocalSource(job.state())
                                .read().jobs().stream()
                                        .flatMap(each -> each.processes().stream())
                                        .filter(process -> process.traffic().messagesSent() > 20)
                                        .count()
                        == ranks);
        return job;
    }

    public Path state() {
        return folder.resolve("state");
    }

    ProcessState rank(int rank) {
        // A reading also holds the MPI jobs that happen to run on this host.
        return new LocalSource(state())
                .read().processes().stream()
                        .filter(process -> !process.isUnwatched() && process.rank() == rank)
                        .findFirst()
                        .orElseThrow();
    }

    /** Gives the job the order {@code fail} or {@code end}. */
    void order(String order) throws IOException {
        Files.createFile(folder.resolve(order));
    }

    /** Writes a script that runs {@code floe} on this job's folder, and gives its path. */
    Path floeScript() throws IOException {
        String command =
                Child.java(Main.class).stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
        return script("floe", "FLOE_DIR='" + state() + "' exec " + command + " \"$@\"");
    }

    Path script(String name, String body) throws IOException {
        Path script = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + body + "\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        return script;
    }

    @Override
    public void close() {
        launcher.close();
    }
}
