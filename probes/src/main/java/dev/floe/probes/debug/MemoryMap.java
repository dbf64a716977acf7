package dev.floe.probes.debug;

import dev.floe.probes.os.Proc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a process has mapped. */
final class MemoryMap {
    private static final Pattern MAPPING =
            Pattern.compile("(\\p{XDigit}{1,15})-(\\p{XDigit}{1,15}) (\\S{4}) \\p{XDigit}+ \\S+ \\d+ *(.*)");

    private record Mapping(long end, String rights, String file) {}

    private final TreeMap<Long, Mapping> byStart = new TreeMap<>();
    private final Map<String, Long> bases = new HashMap<>();

    /** Takes the lines of {@code /proc/PID/maps}, among any others. */
    MemoryMap(List<String> lines) {
        for (String line : lines) {
            Matcher mapping = MAPPING.matcher(line);
            if (mapping.matches())
                add(
                        Long.parseLong(mapping.group(1), 16),
                        Long.parseLong(mapping.group(2), 16),
                        mapping.group(3),
                        mapping.group(4));
        }
    }

    void add(long start, long end, String rights, String name) {
        boolean isFile = name.startsWith("/");
        byStart.put(start, new Mapping(end, rights, isFile ? name : ""));
        if (isFile) bases.merge(name, start, Math::min);
    }

    /** It is empty for a process that is gone, or is not this user's. */
    static MemoryMap of(long pid) {
        return new MemoryMap(Proc.lines(Proc.of(pid, "maps")));
    }

    /** The path of the file with this name. */
    Optional<String> pathOf(String name) {
        return bases.keySet().stream().filter(path -> path.endsWith("/" + name)).findFirst();
    }

    Set<String> files() {
        return bases.keySet();
    }

    /** Empty where no file is mapped. */
    String fileAt(long address) {
        return at(address).map(Mapping::file).orElse("");
    }

    boolean isKnown() {
        return !byStart.isEmpty();
    }

    boolean isReadable(long address) {
        return at(address).filter(mapping -> mapping.rights().startsWith("r")).isPresent();
    }

    boolean isWritable(long address) {
        return at(address).filter(mapping -> mapping.rights().startsWith("rw")).isPresent();
    }

    /** How much can be read from an address on, without a gap. */
    long readableBytes(long start) {
        long end = start;
        while (isReadable(end)) end = at(end).orElseThrow().end();
        return end - start;
    }

    private Optional<Mapping> at(long address) {
        return Optional.ofNullable(byStart.floorEntry(address))
                .map(Map.Entry::getValue)
                .filter(mapping -> address < mapping.end());
    }

    /** 0 where its file is not mapped. */
    long addressOf(NativeFrame frame) {
        Long base = bases.get(frame.library());
        return base == null ? 0 : base + frame.offset();
    }

    NativeFrame frameAt(long address, String function, String file, int line) {
        String library = fileAt(address);
        return new NativeFrame(
                function, file, line, library, library.isEmpty() ? 0 : address - bases.getOrDefault(library, 0L));
    }
}
