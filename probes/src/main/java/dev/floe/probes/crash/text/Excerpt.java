package dev.floe.probes.crash.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A stretch of a log as one text, without markup, prefixes, blank lines and breaks inside words. */
public final class Excerpt {
    public static final int NO_RANK = -1;

    private final String log;
    private final String text;
    private final int[] starts;
    private final int[] ranks;
    private final long[] numbers;
    private int firstMarkedError = -1;

    private Excerpt(String log, List<Line> lines, Prefixes prefixes) {
        this.log = log;
        starts = new int[lines.size()];
        ranks = new int[lines.size()];
        numbers = new long[lines.size()];
        StringBuilder joined = new StringBuilder();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).text();
            Prefixes.Prefix prefix = prefixes.of(line);
            starts[i] = joined.length();
            ranks[i] = prefix.rank();
            numbers[i] = lines.get(i).number();
            String own = line.substring(prefix.length()).strip();
            if (firstMarkedError < 0 && !own.isEmpty() && line.lastIndexOf("[ERROR]", prefix.length() - 1) >= 0)
                firstMarkedError = starts[i];
            if (!own.isEmpty()) joined.append(own).append('\n');
        }
        text = joined.toString();
    }

    static Excerpt of(String log, List<Line> raw) {
        List<Line> lines = new ArrayList<>();
        for (Line line : raw) {
            List<String> parts = Markup.split(Markup.remove(line.text()));
            for (int i = 0; i < parts.size(); i++) {
                boolean cut = line.cut() && i == parts.size() - 1;
                if (!isBlank(parts.get(i))) lines.add(new Line(line.number(), parts.get(i), cut));
            }
        }
        Prefixes prefixes = new Prefixes(lines);
        return new Excerpt(log, Wrapping.undo(lines, prefixes), prefixes);
    }

    private static boolean isBlank(String line) {
        return line.isBlank()
                || (line.charAt(0) == '>' && line.replace('>', ' ').isBlank());
    }

    /** Every line of it ends in a line feed. */
    public String text() {
        return text;
    }

    /** The rank that a launcher put in front of the line at this position, or {@link #NO_RANK}. */
    public int rankAt(int position) {
        return ranks[lineAt(position)];
    }

    /** Where the first line begins whose prefix was a logger's {@code [ERROR]}, or -1. */
    public int firstMarkedError() {
        return firstMarkedError;
    }

    /** Gives the words the name of the log, and the number of the line at this position. */
    public Quote quote(int position, String words) {
        return new Quote(log, lineNumberAt(position), words);
    }

    public long lineNumberAt(int position) {
        return numbers[lineAt(position)];
    }

    private int lineAt(int position) {
        int found = Arrays.binarySearch(starts, position);
        int line = found >= 0 ? found : -found - 2;
        while (line + 1 < starts.length && starts[line + 1] <= position) line++;
        return line;
    }
}
