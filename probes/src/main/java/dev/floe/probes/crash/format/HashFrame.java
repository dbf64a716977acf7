package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import dev.floe.probes.crash.stack.Names;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A frame that begins {@code #3}, as gdb, AddressSanitizer and gfortran print them. Only gdb adds arguments. */
record HashFrame(Frame frame, boolean hasArguments) {
    /** Groups: the number, the address, and whether a name follows. */
    static final String START = "#(\\d{1,9}+)\\s++(?:0x(\\h{1,16}+) (in\\s++)?)?";

    private static final Pattern NEXT = Pattern.compile("#\\d++\\s++(?:0x|[\\w<])");
    private static final Pattern SIGNAL = Rule.loose("<signal handler called>");
    private static final Pattern MODULE = Rule.loose(" \\(([^\\s():]+?)(?::\\w++)?\\+0x(\\h{1,16}+)\\)");
    private static final Pattern RETURN_TYPE =
            Pattern.compile("(?:(?:void|bool|char|int|long|unsigned|short|float|double|auto|const)[*&]*+ )++");
    private static final Pattern QUALIFIERS = Pattern.compile("(?: ?(?:const|\\[clone [^\\]]*+]))*+");
    private static final Pattern ARGUMENTS = Rule.loose(" (?=\\((?: \\)| [\\w@]++=|\\.\\.\\.| [\\w@]*+\\n))");
    private static final Pattern SOURCE = Rule.loose(
            "(?: at\\s++|[\\t\\x20]++|\\n(?=[\\w./+-]++:\\d[\\d:]*+\\n))([^\\s:\\[#]++):(\\d{1,9}+)(?::\\d++)?");
    private static final Pattern LIBRARY = Rule.loose(" from\\s++(?:target:)?([^\\s#]++)");

    static Optional<HashFrame> read(RuleMatch hit) {
        Frame frame = Frame.at(RuleMatch.hex(hit.optional(2))).numbered(RuleMatch.decimal(hit.group(1)));
        if (hit.take(SIGNAL).isPresent())
            return Optional.of(new HashFrame(frame.named(HandlerFrames.SIGNAL_FRAME), true));
        boolean hasAddress = hit.optional(2) != null;
        if (hasAddress && hit.optional(3) == null) return Optional.of(new HashFrame(located(frame, hit), false));

        int start = hit.end();
        hit.take(RETURN_TYPE);
        int limit = nextFrame(hit);
        int nameEnd = Math.max(hit.end(), Names.end(hit.text(), hit.end(), Math.max(limit, hit.end())));
        if (hit.text().startsWith(" ", nameEnd) && nameEnd + 1 < limit) {
            // A template's return type comes before its name.
            int secondEnd = Names.end(hit.text(), nameEnd + 1, limit);
            if (secondEnd > nameEnd + 1 && hit.text().startsWith("(", secondEnd)) nameEnd = secondEnd;
        }
        Frame named = frame.named(Names.plain(RuleMatch.tidy(hit.text().substring(hit.end(), nameEnd)) + "()"));
        hit.skipTo(nameEnd);
        boolean parameters = hit.text().startsWith("(", nameEnd);
        if (parameters) skipParentheses(hit, limit);
        hit.take(QUALIFIERS);
        boolean arguments = hit.take(ARGUMENTS).isPresent();
        if (arguments) skipParentheses(hit, limit);
        if (!hasAddress && !arguments) {
            hit.skipTo(start);
            return Optional.empty();
        }
        return Optional.of(new HashFrame(located(named, hit), arguments));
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
        Optional<MatchResult> module = hit.take(MODULE);
        if (module.isPresent())
            return frame.in(module.get().group(1), RuleMatch.hex(module.get().group(2)));
        return hit.take(SOURCE)
                .map(source -> frame.from(source.group(1), RuleMatch.decimal(source.group(2))))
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
