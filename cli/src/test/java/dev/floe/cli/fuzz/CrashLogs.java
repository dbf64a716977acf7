package dev.floe.cli.fuzz;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.crash.Binaries;
import dev.floe.probes.crash.Triage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Crash logs, grown from the examples of every format, and read as far as their hints and groups. */
final class CrashLogs implements Parser {
    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> logs = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/dev/floe/cli/triage"))) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".log")) logs.add(Files.readAllBytes(file));
            }
        }
        return logs;
    }

    @Override
    public void feed(byte[] input) throws IOException {
        Triage triage = new Triage(new Binaries(null, null, List.of()));
        try {
            triage.read("a.log", new ByteArrayInputStream(input));
        } catch (FloeException _) {
            return;
        }
        triage.findings(false);
    }
}
