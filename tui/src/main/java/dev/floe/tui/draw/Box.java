package dev.floe.tui.draw;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Frames, and ways to arrange them. */
public final class Box {
    /** The columns that a frame and its margins take. */
    public static final int SIDES = 4;

    private Box() {}

    public static List<Line> of(String title, List<Line> content, int width, int height) {
        return of(title, "", content, width, height);
    }

    /** Frames the first lines that fit, with a note at the right of the title. */
    public static List<Line> of(String title, String note, List<Line> content, int width, int height) {
        if (height < 2) return List.of();
        Line left = Line.of("╭─", TextStyle.BORDER).plus(" " + title + " ", TextStyle.TITLE);
        Line right =
                Line.of(note.isEmpty() ? "" : " " + note + " ", TextStyle.DIM).plus("─╮", TextStyle.BORDER);
        if (left.width() + right.width() > width) right = Line.of("╮", TextStyle.BORDER);
        left = left.fit(Math.min(left.width(), width - 1));
        List<Line> lines = new ArrayList<>();
        lines.add(left.plus(rule(width - left.width() - right.width())).plus(right));
        Line open = Line.of("│ ", TextStyle.BORDER);
        Line close = Line.of(" │", TextStyle.BORDER);
        for (int row = 0; row < height - 2; row++) {
            Line inside = row < content.size() ? content.get(row) : Line.EMPTY;
            lines.add(open.plus(inside.fit(width - SIDES)).plus(close));
        }
        lines.add(Line.of("╰", TextStyle.BORDER).plus(rule(width - 2)).plus("╯", TextStyle.BORDER));
        return lines;
    }

    /** Joins two boxes of one height. */
    public static List<Line> beside(List<Line> left, List<Line> right) {
        return IntStream.range(0, left.size())
                .mapToObj(row -> left.get(row).plus(right.get(row)))
                .toList();
    }

    /** Lays a box over the middle of a frame, and leaves the mouse to it alone. */
    public static List<Line> over(List<Line> frame, List<Line> box) {
        List<Line> covered = new ArrayList<>(frame);
        covered.replaceAll(Line::inert);
        int top = Math.max(0, (frame.size() - box.size()) / 2);
        for (int row = 0; row < box.size() && top + row < frame.size(); row++) {
            Line under = covered.get(top + row);
            Line above = Line.of(" ").plus(box.get(row)).plus(" ");
            int left = (under.width() - above.width()) / 2;
            covered.set(top + row, under.first(left).plus(above).plus(under.after(left + above.width())));
        }
        return covered;
    }

    private static Line rule(int width) {
        return Line.of("─".repeat(Math.max(0, width)), TextStyle.BORDER);
    }
}
