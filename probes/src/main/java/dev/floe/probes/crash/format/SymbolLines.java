package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.CppNames;
import dev.floe.probes.crash.stack.Frame;
import java.util.regex.Pattern;

/** Frames as {@code backtrace_symbols} prints them on Linux and macOS. UCX, Open MPI and MPICH all use it. */
final class SymbolLines extends LogFormat {
    private static final int MAX_WORD_LENGTH = 1024;
    private static final Pattern MACOS_MODULE = loose("(?<!\\S)\\d++\\s++(\\S++) \\z");

    private final OpenMpi openMpi;
    private final Ucx ucx;
    private final Glibc glibc;

    SymbolLines(OpenMpi openMpi, Ucx ucx, Glibc glibc) {
        this.openMpi = openMpi;
        this.ucx = ucx;
        this.glibc = glibc;
        cue(") [0x", "(+0x", ".so.0 [0x", ".dylib 0x");
        rule("+0x", "\\+ 0x(\\h{1,16}+) \\)(?: \\[0x(\\h{1,16}+)])?", this::withOffset);
        rule("[0x", "\\[0x(\\h{1,16}+)]", this::addressOnly);
        rule("0x0000", "0x(\\h{8,16}+)\\s++([^\\s+]++)\\s++\\+\\s++\\d++", this::macos);
    }

    /** {@code libucs.so(ucs_handle_error+0x31d) [0x7f2d792e274d]}, or the same without the function. */
    private void withOffset(RuleMatch hit) {
        String text = hit.text();
        int open = openingParenthesis(text, hit.start());
        if (open < 0) return;
        int start = wordStart(text, open);
        if (start == open) return;
        String symbol = text.substring(open + 1, hit.start()).strip();
        long offset = hit.hex(1);
        Frame frame = Frame.at(hit.hex(2)).in(text.substring(start, open), symbol.isEmpty() ? offset : Frame.UNKNOWN);
        deliver(symbol.isEmpty() ? frame : frame.named(CppNames.plain(symbol), offset), start, hit);
    }

    /** Counts parentheses, because the symbol may have been piped through c++filt. */
    private static int openingParenthesis(String text, int end) {
        int depth = 0;
        for (int i = end - 1;
                i >= Math.max(0, end - MAX_WORD_LENGTH) && text.charAt(i) != '\n' && text.charAt(i) != '+';
                i--) {
            if (text.charAt(i) == ')') depth++;
            if (text.charAt(i) == '(' && depth-- == 0) return i;
        }
        return -1;
    }

    /** {@code ./app() [0x40271b]}, {@code ./app[0x40271b]}, or the address alone for generated code. */
    private void addressOnly(RuleMatch hit) {
        String text = hit.text();
        int end = hit.start();
        int gap = end;
        while (gap > 0 && end - gap < 4 && text.charAt(gap - 1) <= ' ') gap--;
        if (text.startsWith("()", gap - 2)) {
            end = gap - 2;
        } else if (text.substring(wordStart(text, gap), gap).contains("/") && text.charAt(end - 1) != '\n') {
            end = gap;
        }
        int start = wordStart(text, end);
        deliver(Frame.at(hit.hex(1)).in(text.substring(start, end), Frame.UNKNOWN), start, hit);
    }

    private void macos(RuleMatch hit) {
        hit.before(MACOS_MODULE).ifPresent(module -> {
            String symbol = hit.group(2);
            boolean nameless = symbol.startsWith("0x") || symbol.equals(module.group(1));
            Frame frame = Frame.at(hit.hex(1))
                    .in(module.group(1), Frame.UNKNOWN)
                    .named(nameless ? null : CppNames.plain(symbol));
            if (!openMpi.claim(frame, hit)) glibc.add(frame, hit);
        });
    }

    private void deliver(Frame frame, int start, RuleMatch hit) {
        int number = numberBefore(hit.text(), start);
        if (number != Frame.UNKNOWN) ucx.add(frame.numbered(number), hit);
        else if (!openMpi.claim(frame, hit)) glibc.add(frame, hit);
    }

    private static int wordStart(String text, int end) {
        int start = end;
        while (start > 0
                && end - start < MAX_WORD_LENGTH
                && text.charAt(start - 1) > ' '
                && "[]()<>:\"'`=,*|".indexOf(text.charAt(start - 1)) < 0) start--;
        return start;
    }

    /** The frame number that UCX prints before this position. */
    static int numberBefore(String text, int position) {
        int end = position;
        while (end > 0 && position - end < 8 && text.charAt(end - 1) <= ' ') end--;
        int start = end;
        while (start > 0 && end - start < 4 && text.charAt(start - 1) >= '0' && text.charAt(start - 1) <= '9') start--;
        if (start == end || end == position || end - start > 3) return Frame.UNKNOWN;
        char previous = start == 0 ? '\n' : text.charAt(start - 1);
        boolean alone = text.charAt(end) == '\n' ? previous == '\n' : previous <= ' ' || "]=>:".indexOf(previous) >= 0;
        return alone ? Integer.parseInt(text, start, end, 10) : Frame.UNKNOWN;
    }
}
