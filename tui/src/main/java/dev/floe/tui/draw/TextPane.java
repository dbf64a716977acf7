package dev.floe.tui.draw;

import java.util.ArrayList;
import java.util.List;

/** Collects the lines of a pane, and wraps text to its width. */
public final class TextPane {
    private static final int LABEL_WIDTH = 12;

    private final int width;
    private final List<Line> lines = new ArrayList<>();

    public TextPane(int width) {
        this.width = width;
    }

    public int width() {
        return width;
    }

    public List<Line> lines() {
        return lines;
    }

    public void add(Line line) {
        lines.add(line);
    }

    public void text(String text, TextStyle style) {
        lines.addAll(Line.wrap(text, style, width));
    }

    /** Text that is wrapped beside a mark. An empty text gives nothing. */
    public void beside(Line mark, String text, TextStyle style) {
        Line left = mark;
        for (Line part : Line.wrap(text, style, width - mark.width())) {
            lines.add(left.plus(part));
            left = Line.spaces(mark.width(), TextStyle.PLAIN);
        }
    }

    public void fact(String label, String value) {
        beside(label(label), value, TextStyle.PLAIN);
    }

    public void fact(String label, Line value) {
        lines.add(label(label).plus(value));
    }

    private static Line label(String label) {
        return Line.of(label, TextStyle.DIM).fit(LABEL_WIDTH);
    }

    /** A table that does not scroll, of so many rows at most. */
    public <T> void table(Columns<T> columns, List<T> rows, int most) {
        ScrollingTable<T> table = new ScrollingTable<>(row -> row);
        table.update(columns, rows, "", width);
        lines.addAll(table.draw(width, Math.min(most, rows.size()) + 1, false));
        leftOut(rows.size() - most);
    }

    public void leftOut(int rows) {
        if (rows > 0) lines.add(Line.of("and " + rows + " more", TextStyle.DIM));
    }
}
