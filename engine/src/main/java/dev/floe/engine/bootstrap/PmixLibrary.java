package dev.floe.engine.bootstrap;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.os.CFunction;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** libpmix. Its functions return a status of their own, in which -1 has nothing to do with {@code errno}. */
final class PmixLibrary {
    private static final String SYSTEM_LIBRARY = "libpmix.so.2";
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup symbols;

    private PmixLibrary(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Prefers the launcher's own copy, which is sure to match it and is often outside the loader's path. */
    static PmixLibrary find(Environment environment) throws IOException {
        List<String> candidates = new ArrayList<>();
        if (BootstrapVariables.PMIX_LIBRARY.get().isEmpty()) {
            Ancestors.libraryOfLauncher(environment, "libpmix.so", "PMIX_NAMESPACE", "PMIX_RANK")
                    .ifPresent(candidates::add);
            candidates.add(SYSTEM_LIBRARY);
            candidates.add("libpmix.so");
        } else {
            candidates.add(BootstrapVariables.PMIX_LIBRARY.get());
        }
        for (String candidate : candidates) {
            try {
                return new PmixLibrary(SymbolLookup.libraryLookup(candidate, Arena.global()));
            } catch (IllegalArgumentException _) {
                // The next may load.
            }
        }
        throw new IOException("cannot load " + String.join(" or ", candidates)
                + "; give a libpmix.so in bootstrap_pmix_library. If the launcher has none, as Open MPI 4 with its built-in"
                + " PMIx, any other copy will do, such as that of the package libpmix2 or pmix");
    }

    void call(String function, long... arguments) throws IOException {
        int status = invoke(symbol(function), Arrays.copyOf(arguments, 5));
        if (status == 0) return;
        long text = new CFunction("PMIx_Error_string", symbol("PMIx_Error_string")).callLong(status);
        String name =
                MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
        throw new IOException(function + " gave " + name + " (" + status + ")");
    }

    private MemorySegment symbol(String name) throws IOException {
        return symbols.find(name).orElseThrow(() -> new IOException("the PMIx library has no " + name));
    }

    private static int invoke(MemorySegment function, long[] a) {
        try {
            return (int) CALL.invokeExact(function, a[0], a[1], a[2], a[3], a[4]);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
