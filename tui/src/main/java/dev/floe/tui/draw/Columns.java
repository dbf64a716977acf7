package dev.floe.tui.draw;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The columns of a table, which are added from left to right. */
public final class Columns<T> {
    /** Text gives way when room is short, a number never does, and a graph takes what is left. */
    enum Kind {
        TEXT,
        NUMBER,
        GRAPH
    }

    /**
     * @param cell draws a row at a width, which is 0 while the column is measured
     * @param order how it sorts, with the most interesting rows first
     * @param descending whether that order begins with the largest
     * @param needs the width of the narrowest screen that shows it
     */
    record Column<T>(
            String heading,
            Kind kind,
            BiFunction<T, Integer, Line> cell,
            Comparator<T> order,
            boolean descending,
            int needs) {}

    final List<Column<T>> all = new ArrayList<>();

    public Columns<T> text(String heading, Function<T, String> text) {
        return text(heading, text, TextStyle.PLAIN);
    }

    public Columns<T> text(String heading, Function<T, String> text, TextStyle style) {
        return line(heading, row -> Line.of(text.apply(row), style));
    }

    public Columns<T> line(String heading, Function<T, Line> line) {
        return fitted(heading, (row, _) -> line.apply(row));
    }

    /** Text that depends on the room that it gets. */
    public Columns<T> fitted(String heading, BiFunction<T, Integer, Line> cell) {
        Comparator<T> order = Comparator.comparing(row -> cell.apply(row, 0).text());
        all.add(new Column<>(heading, Kind.TEXT, cell, order, false, 0));
        return this;
    }

    /** A figure, which sorts with the largest first. Zero is dimmed. */
    public Columns<T> number(String heading, ToDoubleFunction<T> value, DoubleFunction<String> unit) {
        return number(heading, value, unit, TextStyle.PLAIN);
    }

    public Columns<T> number(String heading, ToDoubleFunction<T> value, DoubleFunction<String> unit, TextStyle style) {
        return figure(heading, value, row -> {
            double figure = value.applyAsDouble(row);
            return Line.of(unit.apply(figure), figure <= 0 ? TextStyle.DIM : style);
        });
    }

    /** A figure that draws itself. */
    public Columns<T> figure(String heading, ToDoubleFunction<T> value, Function<T, Line> cell) {
        return largestFirst(heading, Kind.NUMBER, value, (row, _) -> cell.apply(row));
    }

    /** A number that names something, such as a rank. A negative one is shown as the given word. */
    public Columns<T> id(String heading, ToLongFunction<T> id, String none) {
        Function<T, Line> cell = row -> Line.of(id.applyAsLong(row) < 0 ? none : Long.toString(id.applyAsLong(row)));
        return figure(heading, id::applyAsLong, cell).ascending(Comparator.comparingLong(id));
    }

    /** A sparkline of each row's past. */
    public Columns<T> history(ToDoubleFunction<T> now, Function<T, double[]> past, TextStyle style) {
        return largestFirst(
                "HISTORY", Kind.GRAPH, now, (row, width) -> Graphs.sparkline(past.apply(row), width, style));
    }

    private Columns<T> largestFirst(
            String heading, Kind kind, ToDoubleFunction<T> value, BiFunction<T, Integer, Line> cell) {
        all.add(new Column<>(
                heading, kind, cell, Comparator.comparingDouble(value).reversed(), true, 0));
        return this;
    }

    /** Has the column that was added last sort in this order. */
    public Columns<T> ascending(Comparator<T> order) {
        Column<T> last = all.removeLast();
        all.add(new Column<>(last.heading, last.kind, last.cell, order, false, last.needs));
        return this;
    }

    /** Leaves the column that was added last out on screens narrower than this. */
    public void from(int width) {
        Column<T> last = all.removeLast();
        all.add(new Column<>(last.heading, last.kind, last.cell, last.order, last.descending, width));
    }
}
