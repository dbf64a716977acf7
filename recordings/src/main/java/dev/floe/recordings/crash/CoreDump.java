package dev.floe.recordings.crash;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.os.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Has gdb turn a core dump into a log. */
final class CoreDump {
    // Scripts that come with a binary are not run, and nothing is fetched from the network.
    private static final List<String> SETTINGS =
            List.of("set auto-load off", "set debuginfod enabled off", "set width 0", "set print frame-arguments none");
    private static final List<String> QUESTIONS = List.of("bt 500", "bt -50", "print $_siginfo");

    private CoreDump() {}

    static List<String> describe(Path core, Binaries binaries) throws IOException {
        Path exe = binaries.exe();
        if (exe == null) throw new FloeException(core + " is a core dump; name the program that made it with --exe");
        if (Elf.of(exe) != Elf.FIXED && Elf.of(exe) != Elf.RELOCATABLE)
            throw new FloeException("--exe " + exe + " is not an ELF program");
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

    private static String oneLine(Path folder) {
        String path = folder.toAbsolutePath().toString();
        if (path.chars().anyMatch(Character::isISOControl))
            throw new FloeException("gdb cannot use a folder with control characters in its name: " + path);
        return path;
    }
}
