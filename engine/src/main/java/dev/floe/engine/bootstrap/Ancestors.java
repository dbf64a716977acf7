package dev.floe.engine.bootstrap;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the processes between a launcher and this one tell about it. */
final class Ancestors {
    private Ancestors() {}

    /** Whether these variables were meant for a JVM that then started this process, and so are that JVM's to use. */
    static boolean inheritedFromJvm(Environment environment, String... names) {
        return heirs(environment, names).stream()
                .anyMatch(heir -> mapping(heir, "/libjvm.so").isPresent());
    }

    /** The file of a library that the process which set these variables has loaded. */
    static Optional<String> libraryOfLauncher(Environment environment, String library, String... names) {
        List<ProcessHandle> heirs = heirs(environment, names);
        ProcessHandle first = heirs.isEmpty() ? ProcessHandle.current() : heirs.getLast();
        return first.parent().flatMap(launcher -> mapping(launcher, "/" + library));
    }

    /** The nearest ancestors that have the variables as this process has them, parent first. */
    private static List<ProcessHandle> heirs(Environment environment, String... names) {
        List<String> entries = new ArrayList<>();
        for (String name : names) entries.add(name + "=" + environment.text(name));
        List<ProcessHandle> heirs = new ArrayList<>();
        Optional<ProcessHandle> next = ProcessHandle.current().parent();
        while (next.isPresent()
                && List.of(read(next.get(), "environ").split("\0")).containsAll(entries)) {
            heirs.add(next.get());
            next = next.get().parent();
        }
        return heirs;
    }

    private static Optional<String> mapping(ProcessHandle process, String part) {
        return read(process, "maps")
                .lines()
                .filter(line -> line.contains(part))
                .map(line -> line.substring(line.indexOf('/')))
                .findFirst();
    }

    private static String read(ProcessHandle process, String file) {
        try {
            byte[] bytes = Files.readAllBytes(Path.of("/proc", Long.toString(process.pid()), file));
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException goneOrAnotherUsers) {
            return "";
        }
    }
}
