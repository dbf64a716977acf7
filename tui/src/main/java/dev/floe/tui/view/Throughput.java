package dev.floe.tui.view;

import dev.floe.probes.model.Rates;
import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.List;
import java.util.function.DoubleFunction;

/** The charts of a job's or a rank's rates. */
final class Throughput {
    private Throughput() {}

    static List<Line> draw(List<Rates> history, int width, int height) {
        int half = width / 2;
        return Box.beside(
                chart(
                        "Messages sent",
                        Formats.series(history, Rates::messagesSent),
                        rate -> Formats.count(rate) + "/s",
                        TextStyle.ACCENT,
                        half,
                        height),
                chart(
                        "Bytes sent",
                        Formats.series(history, Rates::bytesSent),
                        Formats::byteRate,
                        TextStyle.GOOD,
                        width - half,
                        height));
    }

    private static List<Line> chart(
            String title, double[] values, DoubleFunction<String> unit, TextStyle style, int width, int height) {
        String now = values.length == 0 ? "" : unit.apply(values[values.length - 1]);
        return Box.of(title, now, Graphs.chart(values, unit, width - Box.SIDES, height - 2, style), width, height);
    }
}
