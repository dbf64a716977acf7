package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code execv}: the launcher keeps the pid and the PMI socket that it gave out, and no idle JVM stays behind. */
final class ProcessReplacement {
    private static final int F_SETFD = 2;
    private static final int FD_CLOEXEC = 1;

    private ProcessReplacement() {}

    /** Returns only when it has failed. */
    static FloeException become(List<String> command) throws IOException {
        dropOwnFiles();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocate(ValueLayout.ADDRESS, command.size() + 1L);
            for (int i = 0; i < command.size(); i++) {
                words.setAtIndex(ValueLayout.ADDRESS, i, arena.allocateFrom(command.get(i)));
            }
            int result = CFunction.libc("execv").callInt(words.get(ValueLayout.JAVA_LONG, 0), words.address());
            return new FloeException("cannot start " + command.getFirst() + ": " + Errno.describe(-result));
        }
    }

    /** The JVM opens its jars without close-on-exec. Whatever the launcher passed down stays open. */
    private static void dropOwnFiles() throws IOException {
        List<Path> descriptors;
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            descriptors = open.toList();
        }
        for (Path descriptor : descriptors) {
            int number = Integer.parseInt(descriptor.getFileName().toString());
            if (number <= 2 || !Files.isRegularFile(descriptor)) continue;
            Path file = Files.readSymbolicLink(descriptor);
            if (file.toString().endsWith(".jar") || file.startsWith(System.getProperty("java.home"))) {
                CFunction.libc("fcntl").callInt(number, F_SETFD, FD_CLOEXEC);
            }
        }
    }
}
