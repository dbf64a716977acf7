package dev.floe.probes.crash.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Measures what CI systems, launchers and mail programs put in front of the lines of one excerpt. */
final class Prefixes {
    private static final String CLOCK = "\\d\\d?:\\d\\d:\\d\\d(?:[.,]\\d++)?(?:Z| ?[+-]\\d\\d:?\\d\\d| [AP]M)?";
    private static final String DATE = "\\d{4}[-/]\\d\\d[-/]\\d\\d[T _]|(?:[A-Z][a-z]{2} )?[A-Z][a-z]{2} ++\\d\\d? ";
    private static final Pattern DECORATION = Pattern.compile("[ \\t]*+(?:>|\\|(?= )"
            + "|\\[?(?:" + DATE + ")?" + CLOCK + "(?: \\d{4}(?=[\\[<]))?]?:?"
            + "|\\[ *+\\d++\\.\\d++s?]|\\[(?:INFO|ERROR|WARN|WARNING|exec|java)]|[\\w.-]{1,60}+ ++\\|(?= ))");
    private static final Pattern NUMBER = Pattern.compile("[ \\t]*+(\\d{1,12}+)(?:[:|.)](?!\\d{2}:)|(?=\\s|$))");
    private static final Pattern LABEL = Pattern.compile("[ \\t]*+(?:"
            + "\\[[\\w@.-]{1,80}+,(\\d{1,9}+)](?:\\[[^\\]]{1,80}+])?<std\\w++>:"
            + "|\\[(?:[Rr]ank ?|default)?(\\d{1,9}+)](?:(?:<std\\w++>)?:|(?=\\s|$))"
            + "|(?:[A-Za-z][\\w.-]{0,80}+ )?(\\d{1,7}+):(?=\\s|$))");
    private static final Pattern OWN_TAG =
            Pattern.compile(":\\d++ *+[:\\]]|==|[(/]\\S*\\.so|\\(\\)|(?i:error|srun|warn)");
    private static final int SHAPE_CHARS = 64;
    private static final int MAX_PARTS = 16;

    /** Where a line's own text begins, and the rank that its label names. */
    record Prefix(int length, int rank) {}

    private record Layout(int length, int rankStart, int rankEnd) {}

    private final Map<String, Layout> layouts = new HashMap<>();
    private final Matcher decoration = DECORATION.matcher("");
    private final Matcher number = NUMBER.matcher("");
    private final Matcher label = LABEL.matcher("");
    private final boolean numbered;
    private final String shared;

    Prefixes(List<Line> lines) {
        numbered = countUp(lines.subList(0, Math.min(lines.size(), 400)));
        shared = sharedStart(lines);
    }

    /** Words that begin every line are a prefix too, unless they are a known one or a report's own tag. */
    private String sharedStart(List<Line> lines) {
        if (lines.size() < 4) return "";
        String first = lines.getFirst().text();
        int length = first.lastIndexOf(' ', 100);
        for (Line line : lines) {
            while (length > 0 && !line.text().regionMatches(0, first, 0, length))
                length = first.lastIndexOf(' ', length - 1);
        }
        String start = first.substring(0, Math.max(0, length));
        boolean known = at(decoration, first, 0)
                || at(label, first, 0)
                || OWN_TAG.matcher(start).find();
        return known || start.chars().noneMatch(Character::isLetter) ? "" : start;
    }

    /** Line numbers look like rank labels and frame numbers, but they rise throughout and never start at zero. */
    private boolean countUp(List<Line> lines) {
        long previous = -1;
        int rises = 0;
        int others = 0;
        for (Line line : lines) {
            if (!at(number, line.text(), afterDecorations(line.text(), 0))) continue;
            long value = Long.parseLong(number.group(1));
            if (previous == 0 && value > 0 && value <= 4) return false;
            if (value > previous && value <= previous + 4) rises++;
            else if (previous >= 0) others++;
            previous = value;
        }
        return rises >= 2 && rises > 2 * others && rises >= lines.size() / 4;
    }

    /** A log's lines begin in few ways, digits aside, so each way is matched only once. */
    Prefix of(String text) {
        String shape = shape(text);
        Layout layout = layouts.get(shape);
        if (layout == null) {
            layout = layout(text);
            if (layout.length() <= SHAPE_CHARS * 3 / 4) layouts.put(shape, layout);
        }
        boolean labelled = layout.rankEnd() > 0;
        return new Prefix(
                layout.length(),
                labelled ? Integer.parseInt(text, layout.rankStart(), layout.rankEnd(), 10) : Excerpt.NO_RANK);
    }

    private static String shape(String text) {
        char[] shape = new char[Math.min(text.length(), SHAPE_CHARS)];
        for (int i = 0; i < shape.length; i++) {
            char c = text.charAt(i);
            shape[i] = c >= '0' && c <= '9' ? '0' : c;
        }
        return new String(shape);
    }

    private Layout layout(String text) {
        int end = afterDecorations(text, text.startsWith(shared) ? shared.length() : 0);
        if (numbered && at(number, text, end)) end = afterDecorations(text, number.end());
        int rankStart = 0;
        int rankEnd = 0;
        // Of two labels the inner one is the launcher's; the outer is a test driver's.
        for (int parts = 0; parts < 2 && at(label, text, end); parts++) {
            int group = 1;
            while (label.start(group) < 0) group++;
            rankStart = label.start(group);
            rankEnd = label.end(group);
            end = afterDecorations(text, label.end());
        }
        return new Layout(end, rankStart, rankEnd);
    }

    private int afterDecorations(String text, int from) {
        int end = from;
        for (int parts = 0; parts < MAX_PARTS && at(decoration, text, end); parts++) end = decoration.end();
        return end;
    }

    private static boolean at(Matcher matcher, String text, int position) {
        return matcher.reset(text).region(position, text.length()).lookingAt();
    }
}
