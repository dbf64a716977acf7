package dev.floe.cli.launch;

import dev.floe.engine.os.CFunction;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A command line and its environment, byte for byte as the user's shell gave them. Java would replace what is not valid
 * text, and Floe's own start script changes some variables. Each char of these strings is one byte.
 */
record NativeCommand(List<String> words, Map<String, String> environment) {
    private static final int F_SETFD = 2;
    private static final int FD_CLOEXEC = 1;
    private static final int SIG_SETMASK = 2;
    private static final int SIGNAL_SET_BYTES = 128;
    /** Where the start script has put its caller's environment. */
    private static final int ENVIRONMENT_DESCRIPTOR = Integer.getInteger("floe.environment", -1);
    /** The last arguments of this process, with the environment of its caller. */
    static NativeCommand fromOwnArguments(int count) throws IOException {
        List<String> arguments = split(Files.readAllBytes(Path.of("/proc/self/cmdline")));
        return new NativeCommand(arguments.subList(arguments.size() - count, arguments.size()), readEnvironment());
    }

    static NativeCommand of(List<String> words) throws IOException {
        return new NativeCommand(words.stream().map(NativeCommand::raw).toList(), readEnvironment());
    }

    private static Map<String, String> readEnvironment() throws IOException {
        Map<String, String> environment = new LinkedHashMap<>();
        for (String entry : split(callersEnvironment())) {
            int equals = entry.indexOf('=');
            if (equals > 0) environment.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
        }
        return environment;
    }

    private static byte[] callersEnvironment() throws IOException {
        if (ENVIRONMENT_DESCRIPTOR < 0) return Files.readAllBytes(Path.of("/proc/self/environ"));
        return Base64.getMimeDecoder().decode(Files.readAllBytes(Path.of("/proc/self/fd/" + ENVIRONMENT_DESCRIPTOR)));
    }

    private static List<String> split(byte[] zeroEnded) {
        List<String> parts = List.of(new String(zeroEnded, StandardCharsets.ISO_8859_1).split("\0", -1));
        return parts.subList(0, parts.size() - 1);
    }

    /** Turns text into the form that this record holds. */
    static String raw(String text) {
        return new String(
                text.getBytes(Charset.forName(System.getProperty("sun.jnu.encoding"))), StandardCharsets.ISO_8859_1);
    }

    /** The reverse of {@link #raw}. */
    static String text(String raw) {
        return new String(
                raw.getBytes(StandardCharsets.ISO_8859_1), Charset.forName(System.getProperty("sun.jnu.encoding")));
    }

    /**
     * Takes the place of this process, which keeps its pid, its signals and what it was given to read and write, and
     * leaves no idle JVM. Returns only when it has failed, with the {@code errno}.
     */
    int become() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment arguments = prepare(arena);
            return -CFunction.libc("execvpe")
                    .callInt(arguments.get(ValueLayout.JAVA_LONG, 0), arguments.address(), variables(arena));
        }
    }

    /** Starts it as a child that inherits all that {@link #become} keeps. Gives its pid, or minus the {@code errno}. */
    int spawn() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment arguments = prepare(arena);
            MemorySegment pid = arena.allocate(ValueLayout.JAVA_INT);
            int error = CFunction.libc("posix_spawnp")
                    .callInt(
                            pid.address(),
                            arguments.get(ValueLayout.JAVA_LONG, 0),
                            0,
                            0,
                            arguments.address(),
                            variables(arena));
            return error == 0 ? pid.get(ValueLayout.JAVA_INT, 0) : -error;
        }
    }

    private MemorySegment prepare(Arena arena) throws IOException {
        dropOwnFiles();
        // The JVM blocks SIGQUIT in its threads, and a new program would inherit that.
        CFunction.libc("sigprocmask")
                .callInt(
                        SIG_SETMASK,
                        arena.allocate(SIGNAL_SET_BYTES, Long.BYTES).address(),
                        0);
        return array(words, arena);
    }

    /** The JVM opens its jars and its source of random numbers without close-on-exec. Whatever the launcher passed down stays open. */
    private static void dropOwnFiles() throws IOException {
        List<Path> descriptors;
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            descriptors = open.toList();
        }
        for (Path descriptor : descriptors) {
            int number = Integer.parseInt(descriptor.getFileName().toString());
            if (number <= 2 || !Files.exists(descriptor)) continue;
            Path file = Files.readSymbolicLink(descriptor);
            if (number == ENVIRONMENT_DESCRIPTOR
                    || file.toString().matches(".*\\.jar|/dev/u?random")
                    || file.startsWith(System.getProperty("java.home"))) {
                CFunction.libc("fcntl").callInt(number, F_SETFD, FD_CLOEXEC);
            }
        }
    }

    private long variables(Arena arena) {
        return array(
                        environment.entrySet().stream()
                                .map(entry -> entry.getKey() + "=" + entry.getValue())
                                .toList(),
                        arena)
                .address();
    }

    private static MemorySegment array(List<String> strings, Arena arena) {
        long[] addresses = new long[strings.size() + 1];
        for (int i = 0; i < strings.size(); i++)
            addresses[i] = arena.allocateFrom(strings.get(i), StandardCharsets.ISO_8859_1)
                    .address();
        return arena.allocateFrom(ValueLayout.JAVA_LONG, addresses);
    }
}
