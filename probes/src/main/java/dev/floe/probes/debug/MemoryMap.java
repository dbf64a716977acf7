package dev.floe.probes.debug;

import dev.floe.probes.os.Proc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that a process has mapped. */
final class MemoryMap {
    private static final Pattern MAPPING =
            Pattern.compile("(\\p{XDigit}{1,15})-(\\p{XDigit}{1,15}) \\S{4} \\p{XDigit}+ \\S+ \\d+ +(/.*)");

    private record Mapping(long end, String file) {}

    private final TreeMap<Long, Mapping> byStart = new TreeMap<>();
    private final Map<String, Long> bases = new HashMap<>();

    /** Takes the lines of {@code /proc/PID/maps}, among any others. */
    MemoryMap(List<String> lines) {
        for (String line : lines) {
            Matcher mapping = MAPPING.matcher(line);
            if (!mapping.matches()) continue;
            long start = Long.parseLong(mapping.group(1), 16);
            byStart.put(start, new Mapping(Long.parseLong(mapping.group(2), 16), mapping.group(3)));
            bases.merge(mapping.group(3), start, Math::min);
        }
    }

    /** It is empty for a process that is gone, or is not this user's. */
    static MemoryMap of(long pid) {
        return new MemoryMap(Proc.lines(Proc.of(pid, "maps")));
    }

    /** The path of the file with this name; empty when there is none. */
    String pathOf(String name) {
        return bases.keySet().stream()
                .filter(path -> path.endsWith("/" + name))
                .findFirst()
                .orElse("");
    }

    Set<String> files() {
        return bases.keySet();
    }

    /** Empty where no file is mapped. */
    String fileAt(long address) {
        Map.Entry<Long, Mapping> below = byStart.floorEntry(address);
        return below == null || address >= below.getValue().end()
                ? ""
                : below.getValue().file();
    }

    NativeFrame frameAt(long address, String function, String file, int line) {
        String library = fileAt(address);
        return new NativeFrame(
                function, file, line, library, library.isEmpty() ? 0 : address - bases.getOrDefault(library, 0L));
    }
}
