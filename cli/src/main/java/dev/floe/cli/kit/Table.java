package dev.floe.cli.kit;

import dev.floe.engine.text.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Rows of printable text, for the terminal or a page. A heading that starts with {@code >} aligns its column right. */
public final class Table {
    /** A longer cell pushes the rest of its own row aside, and not that of all rows. */
    private static final int MAX_COLUMN_WIDTH = 100;

    private final String title;
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        this("", List.of(headings));
    }

    private Table(String title, List<String> headings) {
        this.title = title;
        this.headings = headings;
    }

    /** A table with a title and a row for each item. Commas part the headings. */
    public static <T> Table of(String title, String headings, List<T> items, Function<T, List<Object>> cells) {
        Table table = new Table(title, List.of(headings.split(",", -1)));
        items.forEach(item -> table.row(cells.apply(item).toArray()));
        return table;
    }

    public Table row(Object... cells) {
        if (cells.length != headings.size()) {
            throw new IllegalArgumentException(cells.length + " cells for the columns " + headings);
        }
        rows.add(Arrays.stream(cells)
                .map(cell -> Text.printable(cell.toString()))
                .toList());
        return this;
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public String title() {
        return title;
    }

    public List<String> headings() {
        return headings.stream().map(heading -> heading.replaceFirst("^>", "")).toList();
    }

    public boolean alignsRight(int column) {
        return headings.get(column).startsWith(">");
    }

    public List<List<String>> rows() {
        return Collections.unmodifiableList(rows);
    }

    /** The same table with only some of its rows. */
    public Table slice(int from, int to) {
        Table part = new Table(title, headings);
        part.rows.addAll(rows.subList(from, Math.min(to, rows.size())));
        return part;
    }

    /** Prints the headings and the rows, in aligned columns. */
    public void print(PrintWriter out) {
        List<String> titles = headings();
        int[] widths = titles.stream().mapToInt(String::length).toArray();
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                int length = row.get(column).length();
                if (length <= MAX_COLUMN_WIDTH) widths[column] = Math.max(widths[column], length);
            }
        }
        out.println(Style.BOLD.of(line(titles, widths)));
        rows.forEach(row -> out.println(line(row, widths)));
    }

    private String line(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - cell.length()));
            line.append(alignsRight(column) ? padding + cell : cell + padding).append("  ");
        }
        return line.toString().stripTrailing();
    }
}
