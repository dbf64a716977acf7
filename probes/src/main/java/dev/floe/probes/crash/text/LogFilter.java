package dev.floe.probes.crash.text;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Streams a log, and passes on only the lines near a cue, and the last ones. The rest costs one table look-up per character. */
public final class LogFilter {
    private static final int MAX_LINE_LENGTH = 1 << 14;
    private static final int LINES_BEFORE = 32;
    private static final int LINES_AFTER = 64;
    private static final int EXCERPT_CHARS = 1 << 20;
    private static final int MAX_CUED_PIECES = 16;
    private static final int FIRST_RATION = 200;
    private static final int LINES_FOR_ANOTHER = 20_000;

    private final String name;
    private final Keywords cues;
    private final int rationedFrom;
    private final int[] heeded;
    private final Consumer<Excerpt> excerpts;
    private final Deque<Line> before = new ArrayDeque<>();
    private final List<Line> kept = new ArrayList<>();
    private int keptChars;
    private int linesToKeep;
    private int cuedPieces;
    private int state = Keywords.START;
    private long number = 1;

    /**
     * @param rationedFrom the number of the first cue that is heeded only so often: a warning may be on every line, and
     *     says nothing new after the first
     */
    public LogFilter(String name, Keywords cues, int rationedFrom, Consumer<Excerpt> excerpts) {
        this.name = name;
        this.rationedFrom = rationedFrom;
        heeded = new int[cues.size()];
        this.cues = cues;
        this.excerpts = excerpts;
    }

    /** Reads to the end. What came before an error is still passed on. */
    public void read(Reader log) throws IOException {
        char[] buffer = new char[8 * MAX_LINE_LENGTH];
        int held = 0;
        try {
            for (int count; (count = log.read(buffer, held, buffer.length - held)) >= 0; ) {
                int used = split(buffer, held, held + count);
                held += count - used;
                System.arraycopy(buffer, used, buffer, 0, held);
            }
        } finally {
            accept(buffer, 0, held, false);
            while (!before.isEmpty()) keep(before.removeFirst());
            flush();
        }
    }

    private int split(char[] buffer, int from, int to) {
        int start = 0;
        for (int i = from; i < to; i++) {
            char c = buffer[i];
            if (c == '\n' || c == '\r') {
                accept(buffer, start, i, false);
                if (c == '\n') number++;
                start = i + 1;
            } else if (i - start == MAX_LINE_LENGTH) {
                accept(buffer, start, i, true);
                start = i;
            }
        }
        return start;
    }

    private void accept(char[] buffer, int from, int to, boolean cut) {
        if (!cut) cuedPieces = 0;
        if (from == to) return;
        if (cuedPieces == MAX_CUED_PIECES) {
            // A line that looks like frames for this long is noise. Only its end, where a report may begin, is read.
            before.clear();
            before.add(new Line(number, new String(buffer, from, to - from), true));
            linesToKeep = 0;
            flush();
            return;
        }
        if (hasCue(buffer, from, to)) {
            if (cut) cuedPieces++;
            while (!before.isEmpty()) keep(before.removeFirst());
            linesToKeep = LINES_AFTER;
        }
        Line line = new Line(number, new String(buffer, from, to - from), cut);
        if (linesToKeep > 0) {
            keep(line);
            if (--linesToKeep == 0) flush();
        } else {
            if (before.size() == LINES_BEFORE) before.removeFirst();
            before.addLast(line);
        }
    }

    private boolean hasCue(char[] buffer, int from, int to) {
        boolean found = false;
        int current = state;
        for (int i = from; i < to; i++) {
            if (buffer[i] == '\u001b') {
                while (i < to - 1 && !Character.isLetter(buffer[i])) i++;
            } else {
                current = cues.step(current, buffer[i]);
                if (cues.accepts(current)) found |= heeds(current);
            }
        }
        state = cues.accepts(current) ? Keywords.START : current;
        return found;
    }

    private boolean heeds(int accepting) {
        boolean any = false;
        for (int cue : cues.endingIn(accepting)) {
            if (cue >= rationedFrom && heeded[cue] >= FIRST_RATION + number / LINES_FOR_ANOTHER) continue;
            heeded[cue]++;
            any = true;
        }
        return any;
    }

    private void keep(Line line) {
        boolean betweenLines = keptChars > EXCERPT_CHARS && !kept.getLast().cut();
        if (betweenLines || keptChars > 2 * EXCERPT_CHARS) flush();
        kept.add(line);
        keptChars += line.text().length() + 16;
    }

    private void flush() {
        if (!kept.isEmpty()) excerpts.accept(Excerpt.of(name, kept));
        kept.clear();
        keptChars = 0;
    }
}
