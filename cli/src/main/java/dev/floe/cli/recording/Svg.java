package dev.floe.cli.recording;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** A drawing. Its looks come from the page's style classes. */
final class Svg {
    private final StringBuilder shapes = new StringBuilder();

    Svg(double width, double height) {
        add("<svg role=\"img\" width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">", width, width, height);
    }

    /** The tip shows under the pointer. A box is never too thin to see. */
    void box(String style, double x, double y, double width, double height, double opacity, String tip) {
        add(
                "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill-opacity=\"%.2f\"><title>%s</title></rect>",
                style, x, y, Math.max(1, width), Math.max(1, height), opacity, ReportPage.escape(tip));
    }

    /** {@code anchor} is start, middle or end. */
    void text(String anchor, double x, double y, String text) {
        add("<text text-anchor=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>", anchor, x, y, ReportPage.escape(text));
    }

    /** Takes x and y in turn. */
    void line(String style, double... coordinates) {
        String points = Arrays.stream(coordinates)
                .mapToObj(value -> String.format(Locale.ROOT, "%.1f", value))
                .collect(Collectors.joining(" "));
        add("<polyline class=\"%s\" points=\"%s\"/>", style, points);
    }

    @SuppressWarnings(
            "AnnotateFormatMethod") // The annotation belongs to the linter, which the product does not depend on.
    private void add(String format, Object... values) {
        shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    @Override
    public String toString() {
        return shapes + "</svg>\n";
    }
}
