package dev.floe.probes.crash.cause;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One message of one tool, as {@code signatures.txt} gives it.
 *
 * @param cause null where the signal that the message names gives it
 * @param likely whether the message makes the cause likely, and does not prove it
 * @param keyword the plain text that every match begins with
 * @param advice replaces the cause's own
 */
record Signature(
        @Nullable Cause cause,
        Weight weight,
        boolean likely,
        String tool,
        String keyword,
        Pattern pattern,
        String example,
        @Nullable String advice) {
    static final String DETAIL = "detail";
    private static final int MAX_KEYWORD_LENGTH = 24;
    private static final Pattern PLAIN_START = Pattern.compile("(?:(?:[^\\\\()\\[.?*+|{~$>]|\\\\\\W)(?![?*+{]))++");

    static Pattern compile(String pattern) {
        return Pattern.compile(
                spaced(pattern)
                        .replace("<<", "(?<" + DETAIL + ">")
                        .replace(">>", ")")
                        .replace("~~", "(?s:.){0,1200}?")
                        .replace("~", "(?:.{0,240}+\\n)??.{0,240}?"),
                Pattern.MULTILINE);
    }

    /** A space stays one in a class, before a quantifier, and in a look-behind, whose length must have a bound. */
    private static String spaced(String pattern) {
        StringBuilder regex = new StringBuilder();
        int depth = 0;
        int lookBehind = Integer.MAX_VALUE;
        boolean inClass = false;
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c == '\\') {
                regex.append(c).append(pattern.charAt(++i));
                continue;
            }
            if (c == '[' || c == ']') inClass = c == '[';
            if (c == '(' && !inClass) {
                depth++;
                if (pattern.startsWith("(?<", i)) lookBehind = Math.min(lookBehind, depth);
            }
            if (c == ')' && !inClass && depth-- == lookBehind) lookBehind = Integer.MAX_VALUE;
            boolean literal = inClass || depth >= lookBehind || pattern.startsWith("?", i + 1);
            regex.append(c == ' ' && !literal ? "\\s*+" : c);
        }
        return regex.toString();
    }

    static String keywordOf(String pattern) {
        Matcher start = PLAIN_START.matcher(pattern.replaceFirst("^\\^", "").replace("<<", ""));
        if (!start.lookingAt()) throw new IllegalStateException("a signature must begin with plain text: " + pattern);
        String keyword = start.group().replace("\\", "");
        return keyword.substring(0, Math.min(keyword.length(), MAX_KEYWORD_LENGTH));
    }
}
