package dev.floe.cli.soak;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** Asks the JVM and the kernel what this process holds. The engine's own books would not show what it has lost. */
final class Gauges {
    /** The JVM that is measured needs this option. */
    static final String TRACKING = "-XX:NativeMemoryTracking=summary";

    // The JVM files the memory of arenas under "Other".
    private static final Pattern ARENAS = Pattern.compile("Other \\(reserved=(\\d+)KB");
    private static final Pattern SHARED = Pattern.compile("RssShmem:\\s+(\\d+) kB");

    private Gauges() {}

    /** The numbers of a {@link Usage}. */
    static List<Long> read() throws IOException {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        long arenas = kibibytes(ARENAS, nativeMemorySummary());
        long shared = kibibytes(SHARED, Files.readString(Path.of("/proc/self/status")));
        return List.of(heap, (arenas + shared) << 10, (long) descriptors().size());
    }

    static List<Integer> descriptors() throws IOException {
        try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
            return links.map(link -> Integer.valueOf(link.getFileName().toString()))
                    .toList();
        }
    }

    private static String nativeMemorySummary() throws IOException {
        try {
            return (String) ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "vmNativeMemory",
                            new Object[] {new String[] {"summary", "scale=KB"}},
                            new String[] {String[].class.getName()});
        } catch (JMException e) {
            throw new IOException("this JVM does not report its native memory", e);
        }
    }

    private static long kibibytes(Pattern line, String report) throws IOException {
        Matcher found = line.matcher(report);
        if (!found.find()) throw new IOException("no line matches " + line + " in:\n" + report);
        return Long.parseLong(found.group(1));
    }
}
