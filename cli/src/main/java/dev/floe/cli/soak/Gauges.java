package dev.floe.cli.soak;

import dev.floe.probes.os.Proc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Asks the JVM and the kernel what this process holds. The engine's own books would not show what it has lost. */
final class Gauges {
    /** The JVM that is measured needs this option. */
    static final String TRACKING = "-XX:NativeMemoryTracking=summary";

    // The JVM files the memory of arenas under "Other".
    private static final Pattern ARENAS = Pattern.compile("Other \\(reserved=(\\d+)KB");
    private static final Pattern SHARED = Pattern.compile("RssShmem:\\s+(\\d+) kB");

    private static final Pattern JVMS_MALLOC = Pattern.compile("malloc: (\\d+)KB");

    // struct mallinfo2 is ten sizes. These are the bytes in mapped chunks, and in use in the others.
    private static final int MALLINFO_FIELDS = 10;
    private static final int MAPPED = 4;
    private static final int IN_USE = 7;

    private Gauges() {}

    /** The numbers of a {@link Usage}. */
    static List<Long> read() throws IOException {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        long arenas = kibibytes(ARENAS, nativeMemorySummary());
        long shared = kibibytes(SHARED, Files.readString(Path.of("/proc/self/status")));
        return List.of(heap, (arenas + shared) << 10, (long) descriptors().size());
    }

    /** As {@link #read}, with what others than the JVM have taken from malloc, as the engine does for each connection. */
    static List<Long> readWithMalloc() throws IOException {
        List<Long> numbers = new ArrayList<>(read());
        long jvms = kibibytes(JVMS_MALLOC, nativeMemorySummary()) << 10;
        numbers.set(1, numbers.get(1) + Math.max(0, mallocBytes() - jvms));
        return numbers;
    }

    /** Gives 0 with a libc that does not tell. */
    private static long mallocBytes() {
        Linker linker = Linker.nativeLinker();
        MemorySegment function = linker.defaultLookup().find("mallinfo2").orElse(null);
        if (function == null) return 0;
        MemoryLayout result =
                MemoryLayout.structLayout(MemoryLayout.sequenceLayout(MALLINFO_FIELDS, ValueLayout.JAVA_LONG));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = (MemorySegment) linker.downcallHandle(function, FunctionDescriptor.of(result))
                    .invoke(arena);
            return info.getAtIndex(ValueLayout.JAVA_LONG, MAPPED) + info.getAtIndex(ValueLayout.JAVA_LONG, IN_USE);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    static List<Integer> descriptors() {
        return Proc.entries("/proc/self/fd").stream().map(Integer::valueOf).toList();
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
