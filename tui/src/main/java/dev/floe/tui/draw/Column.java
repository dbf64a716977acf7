package dev.floe.tui.draw;

import java.util.Comparator;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * A column of a table.
 *
 * @param cell draws a row at a width, which only a graph needs
 * @param order how it sorts, with the most interesting rows first
 * @param descending whether that order begins with the largest
 * @param needs the width of the narrowest screen that shows it
 */
public record Column<T>(
        String heading,
        Kind kind,
        BiFunction<T, Integer, Line> cell,
        Comparator<T> order,
        boolean descending,
        int needs) {
    /** Text gives way when room is short, a number never does, and a graph takes what is left. */
    public enum Kind {
        TEXT,
        NUMBER,
        GRAPH
    }

    public static <T> Column<T> text(String heading, Function<T, String> text) {
        return line(heading, row -> Line.of(text.apply(row)));
    }

    public static <T> Column<T> line(String heading, Function<T, Line> line) {
        Comparator<T> order = Comparator.comparing(row -> line.apply(row).text());
        return new Column<>(heading, Kind.TEXT, (row, _) -> line.apply(row), order, false, 0);
    }

    /** A figure, which sorts with the largest first. Zero is dimmed. */
    public static <T> Column<T> number(String heading, ToDoubleFunction<T> value, DoubleFunction<String> unit) {
        return number(heading, value, unit, TextStyle.PLAIN);
    }

    public static <T> Column<T> number(
            String heading, ToDoubleFunction<T> value, DoubleFunction<String> unit, TextStyle style) {
        return figure(heading, value, row -> {
            double figure = value.applyAsDouble(row);
            return Line.of(unit.apply(figure), figure <= 0 ? TextStyle.DIM : style);
        });
    }

    /** A figure that draws itself. */
    public static <T> Column<T> figure(String heading, ToDoubleFunction<T> value, Function<T, Line> cell) {
        return new Column<>(
                heading,
                Kind.NUMBER,
                (row, _) -> cell.apply(row),
                Comparator.comparingDouble(value).reversed(),
                true,
                0);
    }

    /** A number that names something, such as a rank. A negative one is shown as the given word. */
    public static <T> Column<T> id(String heading, ToLongFunction<T> id, String none) {
        BiFunction<T, Integer, Line> cell =
                (row, _) -> Line.of(id.applyAsLong(row) < 0 ? none : Long.toString(id.applyAsLong(row)));
        return new Column<>(heading, Kind.NUMBER, cell, Comparator.comparingLong(id), false, 0);
    }

    public static <T> Column<T> graph(String heading, ToDoubleFunction<T> value, BiFunction<T, Integer, Line> graph) {
        return new Column<>(
                heading, Kind.GRAPH, graph, Comparator.comparingDouble(value).reversed(), true, 0);
    }

    /** The same column, left out on screens narrower than this. */
    public Column<T> from(int width) {
        return new Column<>(heading, kind, cell, order, descending, width);
    }
}
