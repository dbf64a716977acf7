package dev.floe.probes.crash.stack;

import dev.floe.engine.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * One call, with as much as the log says about it. Numbers that it does not give are {@link #UNKNOWN}.
 *
 * @param number the frame's place in the printed stack
 * @param pc the address in the process
 * @param module the path of the library or program
 * @param offset from the start of the module
 * @param displacement from the start of the function
 */
public record Frame(
        int number,
        long pc,
        @Nullable String module,
        long offset,
        @Nullable String function,
        long displacement,
        @Nullable String file,
        int line,
        boolean inlined) {
    public static final int UNKNOWN = -1;
    private static final int PAGE_MASK = 0xfff;

    public static Frame at(long pc) {
        return new Frame(UNKNOWN, pc, null, UNKNOWN, null, UNKNOWN, null, UNKNOWN, false);
    }

    public Frame numbered(int place) {
        return new Frame(place, pc, module, offset, function, displacement, file, line, inlined);
    }

    public Frame in(@Nullable String path, long fromStart) {
        return new Frame(number, pc, known(path), fromStart, function, displacement, file, line, inlined);
    }

    public Frame named(@Nullable String name) {
        return named(name, displacement);
    }

    public Frame named(@Nullable String name, long fromStart) {
        return new Frame(number, pc, module, offset, known(name), fromStart, file, line, inlined);
    }

    public Frame from(@Nullable String source, int sourceLine) {
        return new Frame(
                number,
                pc,
                module,
                offset,
                function,
                displacement,
                known(source),
                sourceLine > 0 ? sourceLine : UNKNOWN,
                inlined);
    }

    public Frame asInlined() {
        return new Frame(number, pc, module, offset, function, displacement, file, line, true);
    }

    /** Texts are interned because thousands of ranks print the same ones. */
    private static @Nullable String known(@Nullable String text) {
        return text == null || text.isEmpty() || text.startsWith("??") ? null : text.intern();
    }

    /** The module's file name, or an empty text. */
    public String library() {
        return module == null ? "" : Text.fileName(module);
    }

    /** The function's name, or an empty text. */
    public String name() {
        return function == null ? "" : function;
    }

    /** The function, or else {@code library+0x10f9}, or else the address. */
    public String label() {
        if (function != null) return function;
        if (module != null && offset != UNKNOWN) return library() + "+0x" + Long.toHexString(offset);
        if (pc == UNKNOWN) return module == null ? "??" : library();
        return module == null ? "0x" + Long.toHexString(pc) : library() + "[0x" + Long.toHexString(pc) + "]";
    }

    /** What is equal in every process that makes this call. Address randomisation moves only whole pages. */
    public String identity() {
        if (function != null || offset != UNKNOWN || pc == UNKNOWN) return label();
        return library() + "@" + Long.toHexString(pc & PAGE_MASK);
    }
}
