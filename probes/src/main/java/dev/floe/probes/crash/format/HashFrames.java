package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.CppNames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import dev.floe.probes.crash.stack.Reporter;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads each frame that begins {@code #3}, for gdb or for the stack that AddressSanitizer or gfortran announced. */
final class HashFrames extends LogFormat {
    private static final Pattern NEXT = Pattern.compile("#\\d++\\s++(?:0x|[\\w<])");
    private static final Pattern SIGNAL = loose("<signal handler called>");
    private static final Pattern MODULE = loose(" \\(([^\\s():]+?)(?::\\w++)?\\+0x(\\h{1,16}+)\\)");
    private static final Pattern RETURN_TYPE =
            Pattern.compile("(?:(?:void|bool|char|int|long|unsigned|short|float|double|auto|const)[*&]*+ )++");
    private static final Pattern QUALIFIERS = Pattern.compile("(?: ?(?:const|\\[clone [^\\]]*+]))*+");
    private static final Pattern ARGUMENTS = loose(" (?=\\((?: \\)| [\\w@]++=|\\.\\.\\.| [\\w@]*+\\n))");
    private static final Pattern SOURCE =
            loose("(?: at\\s++|[\\t\\x20]++|\\n(?=[\\w./+-]++:\\d[\\d:]*+\\n))([^\\s:\\[#]++):(\\d{1,9}+)(?::\\d++)?");
    private static final Pattern LIBRARY = loose(" from\\s++(?:target:)?([^\\s#]++)");
    private static final int MAX_GAP = 60;

    private final Gdb gdb;
    private final OpenTraces announced;
    private final LiveStacks live;

    HashFrames(Gdb gdb, OpenTraces announced, LiveStacks live) {
        this.live = live;
        this.gdb = gdb;
        this.announced = announced;
        cue("#0 0x", "#00 0x", "#000 0x", "#0000 0x", "#00000 0x", "#000000 0x", "<signal handler", "(gdb)");
        // Groups: the number, the address, and whether a name follows.
        rule("#0", "#(\\d{1,9}+)\\s++(?:0x(\\h{1,16}+) (in\\s++)?)?", this::read);
    }

    /** Only gdb prints arguments and the signal's frame. */
    private void addOfGdb(Frame frame, RuleMatch hit) {
        live.add(frame, hit);
        gdb.add(frame, hit);
    }

    private void add(Frame frame, RuleMatch hit) {
        Optional<Trace> trace = announced
                .expecting(frame, hit)
                .or(() -> announced.continuing(frame, hit).filter(begun -> hit.line() - begun.lastLine < MAX_GAP));
        if (trace.filter(Trace::isWanted).isEmpty()) live.add(frame, hit);
        if (trace.isPresent()) trace.get().add(frame, hit);
        else if (gdb.expects(frame, hit)) gdb.add(frame, hit);
        else announced.open(Trace.ignored(Reporter.ASAN, hit)).add(frame, hit);
    }

    private void read(RuleMatch hit) {
        Frame frame = Frame.at(hit.hex(2)).numbered(hit.decimal(1));
        if (hit.take(SIGNAL).isPresent()) addOfGdb(frame.named(HandlerFrames.SIGNAL_FRAME), hit);
        else if (hit.optional(2) != null && hit.optional(3) == null) add(located(frame, hit), hit);
        else readNamed(frame, hit);
    }

    private void readNamed(Frame frame, RuleMatch hit) {

        int start = hit.end();
        hit.take(RETURN_TYPE);
        int limit = nextFrame(hit);
        int nameEnd = Math.max(hit.end(), CppNames.end(hit.text(), hit.end(), Math.max(limit, hit.end())));
        if (hit.text().startsWith(" ", nameEnd) && nameEnd + 1 < limit) {
            // A template's return type comes before its name.
            int secondEnd = CppNames.end(hit.text(), nameEnd + 1, limit);
            if (secondEnd > nameEnd + 1 && hit.text().startsWith("(", secondEnd)) nameEnd = secondEnd;
        }
        Frame named = frame.named(CppNames.plain(RuleMatch.tidy(hit.text().substring(hit.end(), nameEnd)) + "()"));
        hit.skipTo(nameEnd);
        boolean parameters = hit.text().startsWith("(", nameEnd);
        if (parameters) skipParentheses(hit, limit);
        hit.take(QUALIFIERS);
        if (hit.take(ARGUMENTS).isPresent()) {
            skipParentheses(hit, limit);
            addOfGdb(located(named, hit), hit);
        } else if (hit.optional(2) != null) {
            add(located(named, hit), hit);
        } else {
            hit.skipTo(start);
        }
    }

    private static int nextFrame(RuleMatch hit) {
        int limit = hit.limit();
        Matcher next = NEXT.matcher(hit.text());
        for (int i = hit.end(); (i = hit.text().indexOf('#', i, limit)) >= 0; i++) {
            if (next.region(i, limit).lookingAt()) return i;
        }
        return limit;
    }

    private static Frame located(Frame frame, RuleMatch hit) {
        return hit.take(MODULE)
                .map(module -> frame.in(module.group(1), module.hex(2)))
                .or(() -> hit.take(SOURCE).map(source -> frame.from(source.group(1), source.decimal(2))))
                .or(() -> hit.take(LIBRARY).map(library -> frame.in(library.group(1), Frame.UNKNOWN)))
                .orElse(frame);
    }

    /** Arguments may be garbage, or quote another tool's message, so nothing in them is read. */
    private static void skipParentheses(RuleMatch hit, int limit) {
        String text = hit.text();
        int depth = 0;
        char quote = 0;
        for (int i = hit.end(); i < limit; i++) {
            char c = text.charAt(i);
            if (quote != 0) {
                if (c == '\\') i++;
                else if (c == quote) quote = 0;
            } else if (c == '"' || c == '\'') {
                quote = c;
            } else if (c == '(') {
                depth++;
            } else if (c == ')' && --depth == 0) {
                hit.skipTo(i + 1);
                return;
            }
        }
        int lineEnd = text.indexOf('\n', hit.end(), Math.max(limit, hit.end()));
        hit.skipTo(lineEnd < 0 ? Math.max(limit, hit.end()) : lineEnd);
    }
}
