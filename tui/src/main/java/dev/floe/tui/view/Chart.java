package dev.floe.tui.view;

import dev.floe.probes.model.Rates;
import dev.floe.probes.model.Series;
import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * A figure over time.
 *
 * @param times of the readings, which the values end with
 * @param least the lowest top of its scale, so that a trifle does not look like a lot
 */
@SuppressWarnings("ArrayRecordComponent") // A chart is drawn once, and never compared.
record Chart(String title, double[] values, Series times, double least, DoubleFunction<String> unit, TextStyle style) {
    private static final int NARROWEST = 38;
    private static final int LEAST_ROOM = 15;

    static Chart of(String title, Series values, Series times, DoubleFunction<String> unit, TextStyle style) {
        return new Chart(title, values.values(), times, 0, unit, style);
    }

    static Chart load(Series load, Series times) {
        return new Chart("CPU", load.values(), times, 1, Formats::percent, TextStyle.WARNING);
    }

    /** The two charts of what a job or a rank sends, or of what a service takes and answers. */
    static List<Chart> traffic(List<Rates> rates, Series times, boolean isService) {
        Chart sent = new Chart(
                "Messages sent", Formats.series(rates, Rates::messagesSent), times, 0, Formats::rate, TextStyle.ACCENT);
        if (!isService) {
            double[] bytes = Formats.series(rates, Rates::bytesSent);
            return List.of(sent, new Chart("Bytes sent", bytes, times, 0, Formats::byteRate, TextStyle.GOOD));
        }
        double[] received = Formats.series(rates, Rates::messagesReceived);
        return List.of(new Chart("Messages received", received, times, 0, Formats::rate, TextStyle.GOOD), sent);
    }

    /** The charts at the top of so many lines, if they leave room for text. */
    static List<Line> above(List<Chart> charts, int width, int room) {
        return new ArrayList<>(room < LEAST_ROOM ? List.of() : row(charts, width, Math.clamp(room / 3, 6, 14)));
    }

    /** As many of the first charts as fit side by side. */
    static List<Line> row(List<Chart> charts, int width, int height) {
        if (charts.isEmpty()) return List.of();
        int count = Math.clamp(width / NARROWEST, 1, charts.size());
        List<Line> lines = charts.getFirst().draw(width - (count - 1) * (width / count), height);
        for (Chart chart : charts.subList(1, count)) lines = Box.beside(lines, chart.draw(width / count, height));
        return lines;
    }

    private List<Line> draw(int width, int height) {
        int inner = width - Box.SIDES;
        double millis = times.last() - times.before(Math.clamp(inner - Graphs.SCALE_WIDTH, 0, values.length));
        String heading = millis <= 0 ? title : title + ", " + Formats.age(millis);
        String now = values.length == 0 ? "" : unit.apply(values[values.length - 1]);
        return Box.of(heading, now, Graphs.chart(values, least, unit, inner, height - 2, style), width, height);
    }
}
