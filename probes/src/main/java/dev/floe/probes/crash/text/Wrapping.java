package dev.floe.probes.crash.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Rejoins lines that a terminal broke at a fixed column, often inside a word. Breaks between words need no repair. */
final class Wrapping {
    private static final Set<Integer> USUAL_WIDTHS = Set.of(72, 76, 78, 79, 80, 100, 120, 132);
    private static final Pattern VARYING = Pattern.compile("[\\p{XDigit}\\W]++");
    private static final int TERMINAL = 80;
    private static final int NARROWEST = 40;
    private static final int MAX_JOINED_LENGTH = 1 << 21;
    private static final Pattern FRESH_START =
            Pattern.compile("\\s*+(?:#\\d++\\s|\\d{1,3}+\\s++(?:0x\\p{XDigit}{16} |\\.{0,2}/\\S*\\()"
                    + "|\\[[\\w.-]++:\\d++ *+[:\\]]|==\\d++==|\\w++\\(\\d++\\)\\.*+:|[CVJjv]  \\S|at \\S++:\\d++$)");

    private Wrapping() {}

    static List<Line> undo(List<Line> lines, Prefixes prefixes) {
        int width = width(lines);
        List<Line> joined = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Line first = lines.get(i);
            StringBuilder text = new StringBuilder(first.text());
            while (i + 1 < lines.size() && text.length() < MAX_JOINED_LENGTH) {
                Line line = lines.get(i);
                if (!line.cut() && (line.text().length() != width || isRuler(line.text()))) break;
                String next = lines.get(i + 1).text();
                int from = line.cut() ? 0 : continuation(first.text(), next, prefixes);
                if (from < 0) break;
                text.append(next, from, next.length());
                i++;
            }
            joined.add(
                    text.length() == first.text().length() ? first : new Line(first.number(), text.toString(), false));
        }
        return joined;
    }

    /** Where the rest of the first line begins in the next one; negative if the next one is a line of its own. */
    private static int continuation(String first, String next, Prefixes prefixes) {
        Prefixes.Prefix prefix = prefixes.of(next);
        if (FRESH_START.matcher(next).region(prefix.length(), next.length()).lookingAt()) return -1;
        int firstPrefix = prefixes.of(first).length();
        if (firstPrefix == 0 || prefix.length() == 0) return 0;
        // Quoting is added after wrapping. Any other repeated prefix marks a new line.
        String repeated = next.substring(0, prefix.length());
        if (repeated.chars().allMatch(c -> c == '>' || c == ' ') && first.startsWith(repeated)) {
            if (first.startsWith(repeated + " ") && next.startsWith(repeated + " ")) return prefix.length() + 1;
            return prefix.length();
        }
        return prefix.length() == firstPrefix ? -1 : 0;
    }

    /** The column at which lines were broken, or -1. Prose around the log may be longer, so it does not count. */
    private static int width(List<Line> lines) {
        int widest = lines.stream()
                .filter(line -> !isRuler(line.text()))
                .mapToInt(line -> line.text().length())
                .max()
                .orElse(0);
        if (widest == TERMINAL) return TERMINAL;
        int longest = 0;
        for (Line line : lines) {
            String text = line.text();
            if (text.length() > longest && !isProse(text) && !isRuler(text)) longest = text.length();
        }
        // Ranks that say the same, and the steps of a progress bar, make lines of one length too.
        int length = longest;
        boolean repeated = lines.stream()
                        .filter(line -> line.text().length() == length)
                        .map(line -> VARYING.matcher(line.text()).replaceAll(""))
                        .limit(64)
                        .distinct()
                        .count()
                > 1;
        // One line of a usual width is most often chance, and only a frame is lost if it is not.
        boolean holdsAddresses = lines.stream()
                .anyMatch(line -> line.text().length() == length && line.text().contains("0x"));
        return longest >= NARROWEST
                        && (repeated || longest == TERMINAL || (USUAL_WIDTHS.contains(longest) && holdsAddresses))
                ? longest
                : -1;
    }

    private static boolean isRuler(String text) {
        return text.chars().allMatch(c -> c == '=' || c == '-' || c == '*');
    }

    private static boolean isProse(String text) {
        return !text.contains("0x") && text.chars().noneMatch(c -> c == '(' || c == '[' || c == '=' || c == '#');
    }
}
