package dev.floe.tui.draw;

import com.googlecode.lanterna.TerminalTextUtils;
import dev.floe.engine.text.Text;
import dev.floe.tui.draw.Input.Gesture;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One line of styled text. Whatever goes in is made printable, so no escape sequence reaches the terminal. */
public final class Line {
    public static final Line EMPTY = new Line(List.of());

    private final List<Span> spans;
    private final List<Hotspot> hotspots;

    /** Columns that answer to the mouse. They move with their text, so no view needs to know where it is drawn. */
    private record Hotspot(int from, int to, Gesture gesture, Runnable action) {}

    record Span(String text, int width, TextStyle style) {
        Span(String text, TextStyle style) {
            this(text, columns(text), style);
        }
    }

    private Line(List<Span> spans) {
        this(spans, List.of());
    }

    private Line(List<Span> spans, List<Hotspot> hotspots) {
        this.spans = spans;
        this.hotspots = hotspots;
    }

    public static Line of(String text) {
        return of(text, TextStyle.PLAIN);
    }

    public static Line of(String text, TextStyle style) {
        return text.isEmpty() ? EMPTY : new Line(List.of(new Span(drawable(text), style)));
    }

    public static Line spaces(int width, TextStyle style) {
        return width <= 0 ? EMPTY : new Line(List.of(new Span(" ".repeat(width), width, style)));
    }

    /** Breaks text at its line ends and between words. A continuation keeps its line's indentation. */
    public static List<Line> wrap(String text, TextStyle style, int width) {
        List<Line> lines = new ArrayList<>();
        for (String source : text.replace("\t", "    ").lines().toList()) {
            String rest = drawable(source);
            String indent =
                    " ".repeat(Math.min(rest.length() - rest.stripLeading().length(), width / 2));
            while (width > 4 && columns(rest) > width) {
                int fitting = prefix(rest, width).length();
                int space = rest.lastIndexOf(' ', fitting);
                int end =
                        space > indent.length() + 1 && !rest.substring(0, space).isBlank() ? space : fitting;
                lines.add(of(rest.substring(0, end), style));
                rest = indent + rest.substring(end).stripLeading();
            }
            lines.add(of(rest, style));
        }
        return lines;
    }

    /** Breaks a line of one style into as many as it needs. */
    public List<Line> wrapped(int width) {
        return spans.isEmpty() ? List.of() : wrap(" " + text(), spans.getFirst().style, width);
    }

    public Line plus(Line other) {
        if (other.spans.isEmpty()) return this;
        List<Span> joined = new ArrayList<>(spans.size() + other.spans.size());
        joined.addAll(spans);
        joined.addAll(other.spans);
        if (other.hotspots.isEmpty()) return new Line(joined, hotspots);
        List<Hotspot> all = new ArrayList<>(hotspots);
        int shift = width();
        for (Hotspot spot : other.hotspots)
            all.add(new Hotspot(spot.from + shift, spot.to + shift, spot.gesture, spot.action));
        return new Line(joined, all);
    }

    /** The same line, which does this for a gesture wherever no part of it does something else. */
    public Line on(Gesture gesture, Runnable action) {
        List<Hotspot> all = new ArrayList<>(hotspots);
        all.add(new Hotspot(0, width(), gesture, action));
        return new Line(spans, all);
    }

    public Line onClick(Runnable action) {
        return on(Gesture.CLICK, action);
    }

    public Optional<Runnable> actionAt(int column, Gesture gesture) {
        return hotspots.stream()
                .filter(spot -> spot.gesture == gesture && spot.from <= column && column < spot.to)
                .map(Hotspot::action)
                .findFirst();
    }

    /** The same line, deaf to the mouse. */
    Line inert() {
        return new Line(spans);
    }

    public Line plus(String text, TextStyle style) {
        return plus(of(text, style));
    }

    public Line plus(String text) {
        return plus(of(text));
    }

    public int width() {
        int width = 0;
        for (Span span : spans) width += span.width;
        return width;
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        for (Span span : spans) text.append(span.text);
        return text.toString();
    }

    /** Whether it holds a filter's text, in any case. */
    public boolean holds(String wanted) {
        return text().toLowerCase(Locale.ROOT).contains(wanted.toLowerCase(Locale.ROOT));
    }

    public Line styled(TextStyle style) {
        return new Line(List.of(new Span(text(), width(), style)), hotspots);
    }

    /** Pads to the width, or cuts with an ellipsis. */
    public Line fit(int width) {
        return fit(width, TextStyle.PLAIN);
    }

    public Line fit(int width, TextStyle padding) {
        int own = width();
        if (own <= width) return plus(spaces(width - own, padding));
        if (width <= 0) return EMPTY;
        Line start = first(width - 1);
        return start.plus("…", start.spans.isEmpty() ? padding : start.spans.getLast().style);
    }

    public Line fitRight(int width) {
        return spaces(width - width(), TextStyle.PLAIN).plus(this).fit(width);
    }

    /** This line at the left and another at the right, which gives way when both do not fit. */
    public Line spread(Line right, int width, TextStyle padding) {
        if (width() + right.width() > width) return fit(width, padding);
        return fit(width - right.width(), padding).plus(right);
    }

    /** Exactly the first columns. */
    Line first(int width) {
        List<Span> kept = new ArrayList<>();
        int room = width;
        for (Span span : spans) {
            if (room <= 0) break;
            kept.add(span.width <= room ? span : new Span(prefix(span.text, room), span.style));
            room -= span.width;
        }
        Line start = new Line(
                kept,
                hotspots.stream()
                        .map(spot -> new Hotspot(spot.from, Math.min(spot.to, width), spot.gesture, spot.action))
                        .toList());
        return start.plus(spaces(width - start.width(), TextStyle.PLAIN));
    }

    /** What follows the first columns. */
    Line after(int width) {
        List<Span> kept = new ArrayList<>();
        int skip = width;
        for (Span span : spans) {
            if (skip <= 0) kept.add(span);
            else if (skip < span.width)
                kept.add(new Span(span.text.substring(prefix(span.text, skip).length()), span.style));
            skip -= span.width;
        }
        return new Line(kept);
    }

    List<Span> spans() {
        return spans;
    }

    private static String prefix(String text, int width) {
        int end = 0;
        for (int used = 0; end < text.length() && used + columns(text.charAt(end)) <= width; end++) {
            used += columns(text.charAt(end));
        }
        return text.substring(0, end);
    }

    private static int columns(String text) {
        int columns = 0;
        for (int i = 0; i < text.length(); i++) columns += columns(text.charAt(i));
        return columns;
    }

    static int columns(char c) {
        return c >= 0x1100 && (c < 0x2000 || c >= 0x2e80) && TerminalTextUtils.isCharDoubleWidth(c) ? 2 : 1;
    }

    // Terminals disagree on the width of emoji and combining marks, and one wrong guess would shear the screen.
    private static String drawable(String text) {
        boolean plain = true;
        for (int i = 0; i < text.length() && plain; i++) {
            char c = text.charAt(i);
            plain = (c >= ' ' && c <= '~') || (c >= '─' && c <= '▓');
        }
        if (plain) return text;
        StringBuilder shown = new StringBuilder();
        Text.printable(text).codePoints().forEach(point -> {
            boolean emoji = point > Character.MAX_VALUE || Character.isEmojiPresentation(point);
            if (Character.getType(point) != Character.NON_SPACING_MARK) shown.append(emoji ? '?' : (char) point);
        });
        return shown.toString();
    }
}
