package dev.floe.tui.draw;

import dev.floe.tui.draw.Columns.Column;
import dev.floe.tui.draw.Columns.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A table that is sorted, filtered and scrolled. Its selection follows a row's key while the rows change. */
public final class ScrollingTable<T> {
    private static final int NARROWEST_GRAPH = 8;
    private static final int WIDEST_GRAPH = 48;

    private final Function<T, Object> key;
    private final Consumer<T> open;
    // Columns only ever widen, or they would jitter with every new figure.
    private final Map<String, Integer> widest = new HashMap<>();
    private List<Column<T>> columns = List.of();
    private List<T> rows = List.of();
    private @Nullable Object selectedKey;
    private int selected;
    private int top;
    private int page = 1;
    private String sortedBy = "";
    private boolean reversed;
    // Until the user has chosen a row, the first one is selected, whichever that is.
    private boolean pinned;
    private @Nullable Object clickedKey;

    public ScrollingTable(Function<T, Object> key) {
        this(key, _ -> {});
    }

    /** The second of two clicks on a row opens it. */
    public ScrollingTable(Function<T, Object> key, Consumer<T> open) {
        this.key = key;
        this.open = open;
    }

    /** Takes new rows. The filter also searches the columns that the screen is too narrow for. */
    public void update(Columns<T> allColumns, List<T> allRows, String filter, int screenWidth) {
        columns = allColumns.all.stream()
                .filter(column -> column.needs() <= screenWidth)
                .toList();

        List<T> kept = new ArrayList<>(allRows);
        if (!filter.isEmpty()) kept.removeIf(row -> !holds(allColumns.all, row, filter));
        for (Column<T> column : allColumns.all) {
            if (column.heading().equals(sortedBy)) kept.sort(column.order());
        }
        rows = reversed ? kept.reversed() : kept;
        for (int i = 0; i < rows.size(); i++) {
            if (pinned && key.apply(rows.get(i)).equals(selectedKey)) selected = i;
        }
        select(selected);
    }

    private boolean holds(List<Column<T>> searched, T row, String wanted) {
        return searched.stream()
                .filter(column -> column.kind() != Kind.GRAPH)
                .anyMatch(column -> column.cell().apply(row, 0).holds(wanted));
    }

    public int size() {
        return rows.size();
    }

    public Optional<T> selection() {
        return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(selected));
    }

    /** Gives {@code 3/40}. */
    public String position() {
        return rows.isEmpty() ? "" : (selected + 1) + "/" + rows.size();
    }

    public boolean press(String pressed) {
        OptionalInt moved = Keys.move(pressed, selected, page, rows.size());
        clickedKey = null;
        if (moved.isPresent()) {
            if (pressed.equals(Keys.WHEEL_UP) || pressed.equals(Keys.WHEEL_DOWN)) top += moved.getAsInt() - selected;
            select(moved.getAsInt());
            pinned = !pressed.equals("Home") && !pressed.equals("g");
            return true;
        }
        switch (pressed) {
            case "s", ">", "F6" -> sortByNeighbour(1);
            case "<" -> sortByNeighbour(-1);
            case "S" -> reversed = !reversed;
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Between the last column and the first comes the rows' own order. */
    private void sortByNeighbour(int step) {
        int index = columns.stream().map(Column::heading).toList().indexOf(sortedBy);
        int next = Math.floorMod((index < 0 ? columns.size() : index) + step, columns.size() + 1);
        sortedBy = next < columns.size() ? columns.get(next).heading() : "";
        reversed = false;
    }

    /** Sorts by a column, or reverses if it does already, and shows the first rows. */
    public void sortBy(String heading) {
        reversed = heading.equals(sortedBy) && !reversed;
        sortedBy = heading;
        press("Home");
    }

    private void click(int index, T row) {
        boolean again = key.apply(row).equals(clickedKey);
        select(index);
        pinned = true;
        clickedKey = again ? null : selectedKey;
        if (again) open.accept(row);
    }

    private void select(int index) {
        selected = Math.clamp(index, 0, Math.max(0, rows.size() - 1));
        if (!rows.isEmpty()) selectedKey = key.apply(rows.get(selected));
    }

    /** The headings and the rows around the selection. Only a table that is chosen from marks it, and takes clicks. */
    public List<Line> draw(int width, int height, boolean isChosenFrom) {
        page = Math.max(1, height - 1);
        top = Math.clamp(Math.clamp(top, selected - page + 1, selected), 0, Math.max(0, rows.size() - page));
        List<T> visible = rows.subList(top, Math.min(rows.size(), top + page));
        int natural =
                columns.stream().mapToInt(column -> wanted(column, visible)).sum();
        int gap = width >= 100 || natural + 2 * (columns.size() - 1) <= width ? 2 : 1;
        int[] widths = widths(visible, width - gap * (columns.size() - 1));
        List<Line> lines = new ArrayList<>(List.of(join(widths, gap, i -> {
            Line heading = aligned(heading(columns.get(i)), i, widths[i]);
            return isChosenFrom ? heading.onClick(() -> sortBy(columns.get(i).heading())) : heading;
        })));
        for (T row : visible) {
            int index = top + lines.size() - 1;
            Line line = join(widths, gap, i -> aligned(columns.get(i).cell().apply(row, widths[i]), i, widths[i]));
            if (isChosenFrom) line = line.fit(width).onClick(() -> click(index, row));
            lines.add(isChosenFrom && index == selected ? line.styled(TextStyle.SELECTED) : line);
        }
        return lines;
    }

    private Line heading(Column<T> column) {
        if (!column.heading().equals(sortedBy)) return Line.of(column.heading(), TextStyle.BOLD);
        return Line.of(column.heading() + (reversed == column.descending() ? "▲" : "▼"), TextStyle.TITLE);
    }

    private Line aligned(Line cell, int column, int width) {
        return columns.get(column).kind() == Kind.NUMBER ? cell.fitRight(width) : cell.fit(width);
    }

    private static Line join(int[] widths, int gap, IntFunction<Line> cells) {
        Line line = Line.EMPTY;
        for (int i = 0; i < widths.length; i++)
            line = line.plus(Line.spaces(i == 0 ? 0 : gap, TextStyle.PLAIN)).plus(cells.apply(i));
        return line;
    }

    private int[] widths(List<T> visible, int room) {
        int[] widths = columns.stream()
                .mapToInt(column -> Math.max(wanted(column, visible), column.kind() == Kind.GRAPH ? room / 8 : 0))
                .toArray();
        int last = widths.length - 1;
        // A last column of text is a description. It gets a share at first, and then whatever is left.
        boolean described = columns.get(last).kind() == Kind.TEXT;
        if (described) widths[last] = Math.min(widths[last], room / 3);
        int spare = room - Arrays.stream(widths).sum();
        for (int i = 0; i < widths.length && spare > 0; i++) {
            if (columns.get(i).kind() != Kind.GRAPH) continue;
            int extra = Math.clamp(Math.min(WIDEST_GRAPH, room / (described ? 5 : 3)) - widths[i], 0, spare);
            widths[i] += extra;
            spare -= extra;
        }
        if (described && spare > 0) widths[last] += spare;
        for (; spare < 0; spare++) {
            int victim = last;
            for (int i = 0; i < last; i++) {
                if (columns.get(i).kind() == Kind.TEXT && widths[i] > widths[victim]) victim = i;
            }
            widths[victim] = Math.max(1, widths[victim] - 1);
        }
        return widths;
    }

    private int wanted(Column<T> column, List<T> visible) {
        int width = heading(column).width();
        if (column.kind() == Kind.GRAPH) return Math.max(width, NARROWEST_GRAPH);
        for (T row : visible)
            width = Math.max(width, column.cell().apply(row, 0).width());
        return widest.merge(column.heading(), width, Math::max);
    }
}
