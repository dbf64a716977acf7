package dev.floe.tui.draw;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;

/** Sparklines, charts, gauges and the cells of heat maps. */
public final class Graphs {
    public static final int HEAT_LEVELS = 5;
    public static final int SCALE_WIDTH = 11;
    private static final String EIGHTHS = " ▁▂▃▄▅▆▇█";
    private static final String SHADES = "·░▒▓█";
    private static final List<TextStyle> HEAT =
            List.of(TextStyle.HEAT_1, TextStyle.HEAT_2, TextStyle.HEAT_3, TextStyle.HEAT_4, TextStyle.HEAT_5);

    private Graphs() {}

    /** The last values, scaled to their own peak. It stops short of the top, so that rows stay apart. */
    public static Line sparkline(double[] values, int width, TextStyle style) {
        return row(values, width, 6 / peak(values, width), 0, style);
    }

    /** An area chart of the last values, with its scale at the left. The scale reaches at least the given value. */
    public static List<Line> chart(
            double[] values, double least, DoubleFunction<String> unit, int width, int height, TextStyle style) {
        int columns = Math.max(0, width - SCALE_WIDTH);
        double peak = Math.max(least, peak(values, columns));
        List<Line> lines = new ArrayList<>();
        for (int row = height - 1; row >= 0; row--) {
            boolean labelled = peak > 0 && (row == height - 1 || (height >= 6 && row == height / 2 - 1));
            String label = labelled ? unit.apply(peak * (row + 1) / height) : row == 0 ? "0" : "";
            Line area = row(values, columns, 8 * height / peak, 8 * row, style);
            lines.add(Line.of(label + " ", TextStyle.DIM).fitRight(SCALE_WIDTH).plus(area));
        }
        return lines;
    }

    private static Line row(double[] values, int width, double eighthsPerUnit, int floor, TextStyle style) {
        int shown = Math.min(width, values.length);
        StringBuilder bars = new StringBuilder();
        for (int i = values.length - shown; i < values.length; i++) {
            long eighths = values[i] <= 0 ? 0 : Math.max(1, Math.round(values[i] * eighthsPerUnit));
            bars.append(eighths == 0 && floor == 0 ? '_' : EIGHTHS.charAt(Math.clamp(eighths - floor, 0, 8)));
        }
        return Line.of((floor == 0 ? "·" : " ").repeat(width - shown), TextStyle.BORDER)
                .plus(bars.toString(), style);
    }

    private static double peak(double[] values, int last) {
        double peak = 0;
        for (int i = Math.max(0, values.length - last); i < values.length; i++) peak = Math.max(peak, values[i]);
        return peak;
    }

    /** A bar that is filled to a fraction, with a mark at its peak. */
    public static Line gauge(double fraction, double peak, int width, TextStyle style) {
        int filled = Math.clamp((long) Math.ceil(fraction * width), 0, width);
        int mark = Math.clamp((long) Math.ceil(peak * width), 0, width);
        Line bar = Line.of("■".repeat(filled), style);
        if (mark > filled)
            bar = bar.plus("·".repeat(mark - filled - 1), TextStyle.BORDER).plus("│", TextStyle.WARNING);
        return bar.plus("·".repeat(width - Math.max(filled, mark)), TextStyle.BORDER);
    }

    /** A cell of a heat level from 0, with the label in its middle if that fits. */
    public static Line heat(int level, String label, int width) {
        String shade = SHADES.substring(level, level + 1);
        String text = label.length() <= width ? label : "";
        int left = (width - text.length()) / 2;
        return Line.of(shade.repeat(left) + text + shade.repeat(width - left - text.length()), HEAT.get(level));
    }
}
