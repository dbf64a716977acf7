package dev.floe.probes.library;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.api.FloeException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A C library inside the short-lived probe process, which frees nothing.
 *
 * <p>On x86-64 and AArch64 Linux every integer or pointer argument fills one 64-bit slot, and a function ignores slots
 * that it does not declare. So one method handle calls everything, whatever width an MPI gives its handles and however
 * many arguments a version of UCX added, and start-up pays for linking once.
 */
final class CLibrary {
    static final CLibrary LIBC = new CLibrary(Linker.nativeLinker().defaultLookup());

    private static final Pattern VERSION = Pattern.compile("\\d+\\.\\d+[\\w.]*");
    private static final int SLOTS = 13;
    private static final int RTLD_LAZY_GLOBAL = 0x101;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(SLOTS, JAVA_LONG).toArray(MemoryLayout[]::new)))
            .asSpreader(long[].class, SLOTS);

    private final SymbolLookup symbols;
    private final Map<String, Long> addresses = new HashMap<>();

    private CLibrary(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Loads globally, since the plug-ins of some Open MPI builds expect to find its symbols that way. */
    static CLibrary open(Path file) {
        // Looking dlerror up clears the error, so that must be over before there is one.
        LIBC.call("dlerror");
        long handle = LIBC.call("dlopen", file.toString(), RTLD_LAZY_GLOBAL);
        if (handle == 0) throw new FloeException(string(LIBC.call("dlerror")));
        return new CLibrary(name -> Optional.of(LIBC.call("dlsym", handle, name))
                .filter(address -> address != 0)
                .map(MemorySegment::ofAddress));
    }

    boolean has(String symbol) {
        return symbols.find(symbol).isPresent();
    }

    long address(String symbol) {
        return addresses.computeIfAbsent(
                symbol,
                _ -> symbols.find(symbol)
                        .orElseThrow(() -> new FloeException("it has no " + symbol))
                        .address());
    }

    /** Calls a function that returns a pointer. Arguments are numbers, strings and segments. */
    long call(String function, Object... arguments) {
        MemorySegment target = MemorySegment.ofAddress(address(function));
        long[] slots = new long[SLOTS];
        for (int i = 0; i < arguments.length; i++) {
            slots[i] = switch (arguments[i]) {
                case MemorySegment segment -> segment.address();
                case String text -> Arena.global().allocateFrom(text).address();
                default -> ((Number) arguments[i]).longValue();
            };
        }
        try {
            return (long) CALL.invokeExact(target, slots);
        } catch (Throwable e) {
            throw new FloeException("cannot call " + function + ": " + e, e);
        }
    }

    int callInt(String function, Object... arguments) {
        return (int) call(function, arguments);
    }

    /** Calls a function of start-up, which returns 0 unless a setting is bad. */
    void require(String function, Object... arguments) {
        int status = callInt(function, arguments);
        if (status != 0)
            throw new FloeException(function + " returned " + status + "; 'floe check' finds a bad setting");
    }

    static String versionIn(String text) {
        return VERSION.matcher(text)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("unknown");
    }

    static void setEnvironment(String name, @Nullable String value) {
        if (value == null) LIBC.call("unsetenv", name);
        else LIBC.call("setenv", name, value, 1);
    }

    /** Zeroed room for one result. */
    static MemorySegment cell() {
        return Arena.global().allocate(JAVA_LONG);
    }

    static MemorySegment at(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE);
    }

    static long pointer(long address, long offset) {
        return at(address).get(JAVA_LONG, offset);
    }

    static String string(long address) {
        return address == 0 ? "" : at(address).getString(0);
    }
}
