package dev.floe.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** What a test needs from the machine. Where it is missing the test is skipped and says so; in CI it fails. */
public final class Needs {
    private Needs() {}

    public static void that(boolean present, String what) {
        if (present) return;
        if (System.getenv("CI") != null) fail("CI lacks " + what);
        System.err.println("SKIPPED: needs " + what);
        abort("needs " + what);
    }

    public static Path program(String name) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        that(found.isPresent(), name + " on the PATH");
        return found.orElseThrow();
    }

    /** The prefix of {@code ucx}, {@code ompi}, {@code mpich} or {@code ofi}, as {@code .ci/run} installs it. */
    public static Path library(String name) {
        Path prefix = Path.of(System.getenv().getOrDefault("FLOE_TEST_LIBRARIES", "/nonexistent"), name);
        that(Files.isDirectory(prefix.resolve("lib")), name + " in $FLOE_TEST_LIBRARIES/" + name + " (see .ci/run)");
        return prefix;
    }

    public static void root() {
        that(System.getProperty("user.name").equals("root"), "root");
    }
}
