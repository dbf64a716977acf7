package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.text.Excerpt;
import dev.floe.probes.crash.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** An excerpt of a log, from which lines are quoted. */
record Passage(Excerpt excerpt) {
    private static final int MAX_QUOTE_LENGTH = 300;
    private static final int MAX_LOOK_BACK = 30;
    private static final Pattern BLANKS = Pattern.compile("\\s++");
    private static final Pattern SOURCE_LINE = Pattern.compile("File \"[^\"]++\", line \\d|At line \\d++ of file");
    private static final Pattern TROUBLE = Pattern.compile(
            "(?i)error(?![\\s:=]*+[-\\d.])|fatal|fail|cannot|can't|could not|unable|invalid|unknown|not found|missing|no such");
    private static final Pattern RULER = Pattern.compile("[\\W_]*+");
    // Such lines are the launcher's or the MPI's, and so not the program's last words.
    private static final Pattern NOT_THE_PROGRAMS = Pattern.compile(
            "^(?:\\$ |=|srun:|slurmstepd:|\\[(?:mpiexec|proxy|cli_)|state of rank|Process name:|Exit code:|mpi(?:run|exec)\\S* detected|the job to be terminated|floe: |YOUR APPLICATION|aborting job|Primary job|a non-zero exit|#\\d)|MPI_A(?:bort|BORT)|with errorcode|help message|MCA param|ORTE_ERROR_LOG|UCX  ");
    private static final Pattern OUTPUT =
            Pattern.compile("(?!\\W|\\d+\\s+(?:0x|/))(?!.*(?:0x|: |UCX|WARN|\\.c:)).*\\d.*");

    /** The text on one line, with single spaces, and no longer than the limit. */
    static String clip(String text, int limit) {
        String line = BLANKS.matcher(text.strip()).replaceAll(" ");
        return line.length() <= limit ? line : line.substring(0, limit - 3) + "...";
    }

    /** The lines that a match touches, cut off some way before and after it. */
    String around(int start, int end) {
        return excerpt.text()
                .substring(
                        Math.max(lineStart(start), start - MAX_QUOTE_LENGTH),
                        Math.min(lineEnd(end - 1), end + MAX_QUOTE_LENGTH));
    }

    /** The lines of a match; of a long one, the first and the last two. */
    List<Quote> quote(int start, int end) {
        List<Quote> lines = new ArrayList<>();
        int last = start + excerpt.text().substring(start, end).stripTrailing().length();
        for (int position = start; position < last; position = lineEnd(position) + 1) lines.add(lineAt(position));
        if (lines.size() > 3) lines.subList(1, lines.size() - 2).clear();
        return lines;
    }

    /** The source line of an exception, or the program's last words before it gave up. */
    List<Quote> leadIn(Cause cause, int start) {
        boolean gaveUp = cause.isOneOf(Cause.USER_ABORT, Cause.EXIT_WITHOUT_FINALIZE, Cause.ABORTED, Cause.UNKNOWN);
        List<Quote> before = new ArrayList<>();
        for (int end = lineStart(start);
                end > 0 && before.size() < (gaveUp ? MAX_LOOK_BACK : 4);
                end = lineStart(end - 1)) before.add(lineAt(lineStart(end - 1)));
        if (!gaveUp)
            return before.stream()
                    .filter(line -> SOURCE_LINE.matcher(line.text()).lookingAt())
                    .limit(1)
                    .toList();
        List<Quote> own = before.stream()
                .filter(line -> !RULER.matcher(line.text()).matches()
                        && !NOT_THE_PROGRAMS.matcher(line.text()).find())
                .limit(6)
                .toList();
        return own.stream()
                .filter(line -> TROUBLE.matcher(line.text()).find())
                .findFirst()
                .or(() -> own.stream().findFirst())
                .stream()
                .toList();
    }

    /** Whether the last two lines are results, such as a benchmark's, and neither messages nor frames. */
    boolean endsInOutput() {
        int end = excerpt.text().length();
        for (int count = 0; count < 2; count++) {
            if (end == 0) return false;
            end = lineStart(end - 1);
            String line = lineAt(end).text();
            if (!OUTPUT.matcher(line).matches() || TROUBLE.matcher(line).find()) return false;
        }
        return true;
    }

    Quote lineAt(int position) {
        int start = Math.max(lineStart(position), position - MAX_QUOTE_LENGTH * 2 / 3);
        int end = Math.min(lineEnd(position), start + 2 * MAX_QUOTE_LENGTH);
        return excerpt.quote(position, clip(excerpt.text().substring(start, end), MAX_QUOTE_LENGTH));
    }

    private int lineStart(int position) {
        return excerpt.text().lastIndexOf('\n', position - 1) + 1;
    }

    private int lineEnd(int position) {
        return excerpt.text().indexOf('\n', position);
    }
}
