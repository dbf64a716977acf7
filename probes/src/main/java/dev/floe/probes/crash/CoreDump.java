package dev.floe.probes.crash;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.debug.CoreFile;
import dev.floe.probes.os.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Has gdb turn a core dump into a log. */
final class CoreDump {
    // Scripts that come with a binary are not run, and nothing is fetched from the network.
    private static final List<String> SETTINGS =
            List.of("set auto-load off", "set debuginfod enabled off", "set width 0", "set print frame-arguments none");
    private static final List<String> QUESTIONS = List.of("bt 500", "bt -50", "print $_siginfo");

    private CoreDump() {}

    static List<String> describe(CoreFile dump, Binaries binaries) throws IOException {
        Path core = dump.path();
        Path exe = binaries.programOf(dump);
        Program gdb = Program.find("gdb")
                .orElseThrow(() -> new FloeException("reading the core dump " + core + " needs gdb on the PATH"));
        List<String> settings = new ArrayList<>(SETTINGS);
        if (binaries.sysroot() != null) settings.add("set sysroot " + oneLine(binaries.sysroot()));
        if (!binaries.folders().isEmpty()) {
            settings.add("set solib-search-path "
                    + binaries.folders().stream()
                            .map(CoreDump::oneLine)
                            .collect(Collectors.joining(File.pathSeparator)));
        }
        List<String> arguments = new ArrayList<>(List.of("-nx", "-batch"));
        settings.forEach(setting -> arguments.addAll(List.of("-iex", setting)));
        QUESTIONS.forEach(question -> arguments.addAll(List.of("-ex", question)));
        arguments.addAll(List.of("--se=" + exe.toAbsolutePath(), "--core=" + core.toAbsolutePath()));
        List<String> answer = gdb.run(arguments, List.of());
        if (answer.stream().noneMatch(line -> line.startsWith("#0 "))) {
            throw new FloeException("gdb cannot read " + core + ": "
                    + String.join(" ", answer.subList(0, Math.min(2, answer.size()))));
        }
        return answer;
    }

    /** Adds what gdb does not print. */
    static Crash complete(Crash crash, CoreFile core) throws IOException {
        OptionalLong address = crash.address() == null ? core.address() : OptionalLong.empty();
        return new Crash(
                crash.format(),
                crash.reporters(),
                crash.heading(),
                crash.host(),
                core.pid().stream().boxed().findFirst().orElse(crash.pid()),
                core.rank().stream().boxed().findFirst().orElse(crash.rank()),
                crash.signal(),
                address.stream().boxed().findFirst().orElse(crash.address()),
                crash.messages(),
                crash.stack(),
                crash.freedBy());
    }

    private static String oneLine(Path folder) {
        String path = folder.toAbsolutePath().toString();
        if (path.chars().anyMatch(Character::isISOControl))
            throw new FloeException("gdb cannot use a folder with control characters in its name: " + path);
        return path;
    }
}
