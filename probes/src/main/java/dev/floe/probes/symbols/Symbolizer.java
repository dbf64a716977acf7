package dev.floe.probes.symbols;

import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves addresses in a binary to function, file and line, through llvm-symbolizer or addr2line. */
public record Symbolizer(Program program) {
    private static final Pattern ADDRESS = Pattern.compile("0x(\\p{XDigit}{1,16})");
    private static final Pattern POSITION = Pattern.compile("(.*?):(\\d{1,9}|\\?)(?: \\(discriminator \\d+\\))?");

    /** Empty where the host has neither program. */
    public static Optional<Symbolizer> find() {
        return Program.find("llvm-symbolizer", "addr2line").map(Symbolizer::new);
    }

    /**
     * Gives the calls at each address, the innermost inlined one first, with demangled names. Addresses that cannot be
     * resolved are absent. An address is the offset in a shared object or PIE, and absolute in any other executable;
     * subtract one from a return address first.
     */
    public Map<Long, List<SourceFrame>> resolve(Path binary, Collection<Long> addresses) throws IOException {
        boolean llvm = program.path().getFileName().toString().startsWith("llvm-symbolizer");
        String file = binary.toAbsolutePath().toString();
        List<String> arguments = llvm
                ? List.of("--output-style=GNU", "--print-address", "--inlines", "--obj=" + file)
                : List.of("-a", "-f", "-i", "-C", "-e", file);
        List<String> questions = addresses.stream()
                .distinct()
                .map(address -> "0x" + Long.toHexString(address))
                .toList();
        Map<Long, List<SourceFrame>> resolved = parse(program.run(arguments, questions));
        if (!llvm) dropGuesses(binary, resolved);
        return resolved;
    }

    private static Map<Long, List<SourceFrame>> parse(List<String> answer) {
        Map<Long, List<SourceFrame>> resolved = new HashMap<>();
        List<SourceFrame> calls = new ArrayList<>();
        String previous = "??";
        for (String line : answer) {
            Matcher address = ADDRESS.matcher(line);
            Matcher position = POSITION.matcher(line);
            if (address.matches()) {
                calls = new ArrayList<>();
                resolved.put(Long.parseUnsignedLong(address.group(1), 16), calls);
            } else if (position.matches() && !previous.equals("??")) {
                int number = position.group(2).equals("?") ? 0 : Integer.parseInt(position.group(2));
                calls.add(new SourceFrame(previous, number == 0 ? null : position.group(1), number));
            }
            previous = line;
        }
        resolved.values().removeIf(List::isEmpty);
        return resolved;
    }

    /** In stripped code addr2line names the nearest exported function, even where that one has already ended. */
    private static void dropGuesses(Path binary, Map<Long, List<SourceFrame>> resolved) throws IOException {
        if (resolved.values().stream().allMatch(calls -> calls.getFirst().line() > 0)) return;
        SymbolTable table = SymbolTable.of(binary);
        resolved.entrySet().removeIf(entry -> entry.getValue().getFirst().line() == 0 && !table.covers(entry.getKey()));
    }
}
