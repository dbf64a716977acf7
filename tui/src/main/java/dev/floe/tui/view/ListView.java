package dev.floe.tui.view;

import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.ScrollingTable;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A table, with the selected row in full below it. Enter gives that row the whole screen. */
abstract class ListView<T> extends View {
    private static final int FRAME_AND_HEADING = 3;

    final Context context;
    final ScrollingTable<T> grid;
    private final Function<T, Object> key;
    private int mostRows = 1;

    ListView(Context context, Function<T, Object> key) {
        this.context = context;
        this.key = key;
        grid = new ScrollingTable<>(key);
    }

    abstract String title();

    abstract List<Column<T>> columns();

    abstract List<T> rows();

    /** What to say when there are no rows. */
    abstract String nothing();

    abstract String name(T row);

    abstract List<Line> detail(T row, int width);

    /** The lines that the table would like, which only ever grow so that the panes keep still. */
    final int update(int width) {
        grid.update(columns(), rows(), filter, width);
        mostRows = Math.max(mostRows, grid.size());
        return mostRows + FRAME_AND_HEADING;
    }

    final List<Line> table(int width, int height) {
        List<Line> content = grid.size() > 0
                ? grid.draw(width - Box.SIDES, height - 2, context.isInteractive())
                : Line.wrap(
                        filter.isEmpty() ? nothing() : "Nothing matches '" + filter + "'.",
                        TextStyle.DIM,
                        width - Box.SIDES);
        return Box.of(title(), context.isInteractive() ? grid.position() : "", content, width, height);
    }

    @Override
    public List<Line> draw(int width, int height) {
        int wanted = update(width);
        if (grid.size() == 0 || height < 14 || !context.isInteractive()) return table(width, height);
        int tableHeight = Math.min(wanted, height - Math.max(8, height / 3));
        T row = grid.selection().orElseThrow();
        List<Line> detail = detail(row, width - Box.SIDES);
        int room = height - tableHeight;
        List<Line> lines = new ArrayList<>(table(width, tableHeight));
        lines.addAll(Box.of(name(row), detail.size() > room - 2 ? "Enter shows more" : "", detail, width, room));
        return lines;
    }

    @Override
    public boolean press(String pressed) {
        if (!pressed.equals("Enter")) return grid.press(pressed);
        grid.selection().ifPresent(this::drill);
        return true;
    }

    void drill(T row) {
        Object wanted = key.apply(row);
        context.open(new Page(
                name(row),
                width -> rows().stream()
                        .filter(candidate -> key.apply(candidate).equals(wanted))
                        .findFirst()
                        .map(current -> detail(current, width))
                        .orElse(List.of(Line.of("It is gone.", TextStyle.DIM)))));
    }

    @Override
    public List<String> hints() {
        return List.of("Enter open", "/ filter", "s sort");
    }
}
