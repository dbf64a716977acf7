package dev.floe.cli.kit;

import dev.floe.engine.text.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Aligned columns of printable text. A heading that starts with {@code >} aligns its column to the right. */
public final class Table {
    /** A longer cell pushes the rest of its own row aside, and not that of all rows. */
    private static final int WIDEST_COLUMN = 100;

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        this.headings = List.of(headings);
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

    public void print(PrintWriter out) {
        List<String> titles =
                headings.stream().map(heading -> heading.replaceFirst("^>", "")).toList();
        int[] widths = titles.stream().mapToInt(String::length).toArray();
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                int length = row.get(column).length();
                if (length <= WIDEST_COLUMN) widths[column] = Math.max(widths[column], length);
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
            line.append(headings.get(column).startsWith(">") ? padding + cell : cell + padding)
                    .append("  ");
        }
        return line.toString().stripTrailing();
    }
}
