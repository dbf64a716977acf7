package dev.floe.probes.symbols;

import dev.floe.probes.os.Program;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Demangles C++ names through {@code c++filt} or {@code llvm-cxxfilt}. */
public final class Demangler {
    private static final Pattern MANGLED = Pattern.compile("_Z[\\w.$]+");

    private Demangler() {}

    public static boolean isMangled(String name) {
        return name.startsWith("_Z") && MANGLED.matcher(name).matches();
    }

    /** Maps each mangled name among these to its signature. The map is empty where the host has no demangler. */
    public static Map<String, String> demangle(Collection<String> names) throws IOException {
        List<String> mangled =
                names.stream().filter(Demangler::isMangled).distinct().toList();
        Optional<Program> program = mangled.isEmpty() ? Optional.empty() : Program.find("c++filt", "llvm-cxxfilt");
        if (program.isEmpty()) return Map.of();
        List<String> plain = program.get().run(List.of("-n"), mangled);
        if (plain.size() != mangled.size()) return Map.of();
        Map<String, String> demangled = new HashMap<>();
        for (int i = 0; i < plain.size(); i++) demangled.put(mangled.get(i), plain.get(i));
        return demangled;
    }
}
