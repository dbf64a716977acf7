package dev.floe.probes.monitor;

import dev.floe.probes.os.OwnFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The monitor's C source: what is shipped, and what is generated for one MPI. */
final class MonitorSource {
    /** The file to compile, which includes all the others. */
    static final String MAIN = "monitor.c";

    private static final Pattern INCLUDE = Pattern.compile("(?m)^#include \"([\\w.]+)\"");

    private MonitorSource() {}

    /** @param header {@code mpi.h}, preprocessed */
    static void write(Path folder, String header) throws IOException {
        Wrappers wrappers = new Wrappers(WrappedCall.parse(shipped("calls.txt")), header);
        Files.writeString(folder.resolve("generated.h"), SchemaHeader.text() + wrappers.declarations());
        Files.writeString(folder.resolve("wrappers.c"), wrappers.definitions());
        copyWithIncludes(MAIN, folder);
    }

    private static void copyWithIncludes(String name, Path folder) throws IOException {
        if (Files.exists(folder.resolve(name))) return;
        String text = shipped(name);
        Files.writeString(folder.resolve(name), text);
        for (Matcher included = INCLUDE.matcher(text); included.find(); ) copyWithIncludes(included.group(1), folder);
    }

    private static String shipped(String name) {
        return OwnFiles.resource(MonitorSource.class, "c/" + name);
    }
}
