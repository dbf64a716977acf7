package dev.floe.probes.symbols;

import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions that a binary names, as {@code nm} lists them. It is empty where the host has no {@code nm}. */
public final class SymbolTable {
    private static final Pattern FUNCTION =
            Pattern.compile("(\\p{XDigit}{1,16}) (\\p{XDigit}{1,16}) [TtWwi] ([^@]+).*");

    private record Symbol(String name, long address, long size) {}

    private final List<Symbol> symbols = new ArrayList<>();

    private SymbolTable() {}

    public static SymbolTable of(Path binary) throws IOException {
        SymbolTable table = new SymbolTable();
        Optional<Program> nm = Program.find("nm", "llvm-nm");
        if (nm.isEmpty()) return table;
        String file = binary.toAbsolutePath().toString();
        nm.get().run(List.of("-S", "-D", file), List.of()).forEach(table::add);
        nm.get().run(List.of("-S", file), List.of()).forEach(table::add);
        return table;
    }

    private void add(String line) {
        Matcher symbol = FUNCTION.matcher(line);
        if (!symbol.matches()) return;
        long address = Long.parseUnsignedLong(symbol.group(1), 16);
        symbols.add(new Symbol(symbol.group(3), address, Long.parseUnsignedLong(symbol.group(2), 16)));
    }

    /** Where a function begins, by its mangled name. */
    public OptionalLong addressOf(String name) {
        return symbols.stream()
                .filter(symbol -> symbol.name().equals(name))
                .mapToLong(Symbol::address)
                .findFirst();
    }

    boolean covers(long address) {
        return symbols.stream()
                .anyMatch(symbol -> address >= symbol.address() && address - symbol.address() < symbol.size());
    }
}
