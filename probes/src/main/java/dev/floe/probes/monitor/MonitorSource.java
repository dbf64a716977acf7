package dev.floe.probes.monitor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The monitor's C source: what is shipped, and what is generated for one MPI. */
final class MonitorSource {
    /** The file to compile. It includes all the others, so that the short functions of a call are inlined. */
    static final String MAIN = "monitor.c";

    static final List<String> PARTS = List.of(
            "library.c",
            "state.c",
            "identity.c",
            "process.c",
            "threads.c",
            "ticker.c",
            "sites.c",
            "python.c",
            "calls.c",
            "groups.c",
            "requests.c",
            "messages.c",
            "waits.c");

    private MonitorSource() {}

    /** @param header {@code mpi.h}, preprocessed */
    static void write(Path folder, String header) throws IOException {
        Wrappers wrappers = new Wrappers(WrappedCall.parse(shipped("calls.txt")), header);
        Files.writeString(folder.resolve("generated.h"), SchemaHeader.text() + wrappers.declarations());
        Files.writeString(folder.resolve("monitor.h"), shipped("monitor.h"));
        StringBuilder main = new StringBuilder();
        for (String part : PARTS) {
            Files.writeString(folder.resolve(part), shipped(part));
            main.append("#include \"" + part + "\"\n");
        }
        Files.writeString(folder.resolve(MAIN), main + "\n" + wrappers.definitions());
    }

    private static String shipped(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(MonitorSource.class.getResourceAsStream("c/" + name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
