package dev.floe.tui.view;

import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.ScrollingTable;
import dev.floe.tui.draw.ScrollingText;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A table, with the selected row in full below it. Enter gives that row the whole screen. */
abstract class ListView<T> extends View {
    private static final int FRAME_AND_HEADING = 3;

    final Navigation place;
    final ScrollingTable<T> grid;
    private final Function<T, Object> key;
    private final ToIntFunction<T> rank;
    private int mostRows = 1;
    private ScrollingText detailText = new ScrollingText();
    private @Nullable Object detailKey;

    /** The key tells rows apart. A row that belongs to no single rank has the rank -1. */
    ListView(Navigation place, Function<T, Object> key, ToIntFunction<T> rank) {
        this.place = place;
        this.key = key;
        this.rank = rank;
        grid = new ScrollingTable<>(key, this::drill);
    }

    abstract String title();

    abstract void addColumns(Columns<T> columns);

    abstract List<T> rows();

    /** What to say when there are no rows. */
    abstract String nothing();

    abstract String name(T row);

    abstract void detail(T row, TextPane pane);

    List<Chart> charts(T row) {
        return List.of();
    }

    /** The lines that the table would like, which only ever grow so that the panes keep still. */
    final int update(int width) {
        Columns<T> columns = new Columns<>();
        addColumns(columns);
        grid.update(columns, rows(), filter, width);
        mostRows = Math.max(mostRows, grid.size());
        return mostRows + FRAME_AND_HEADING;
    }

    final List<Line> table(int width, int height) {
        return table(width, height, place.isInteractive());
    }

    final List<Line> table(int width, int height, boolean isChosenFrom) {
        List<Line> content = grid.size() > 0
                ? grid.draw(width - Box.SIDES, height - 2, isChosenFrom)
                : Line.wrap(filter.isEmpty() ? nothing() : nothingMatches(), TextStyle.DIM, width - Box.SIDES);
        return Box.of(title(), isChosenFrom ? grid.position() : "", content, width, height);
    }

    @Override
    public List<Line> draw(int width, int height) {
        int wanted = update(width);
        if (grid.size() == 0 || height < 14 || !place.isInteractive()) return table(width, height);
        T row = grid.selection().orElseThrow();
        List<Chart> charts = place.drawsHistory() ? charts(row) : List.of();
        int below = charts.isEmpty() ? Math.max(8, height / 3) : height * 11 / 20;
        List<Line> lines = new ArrayList<>(table(width, Math.min(wanted, height - below)));
        lines.addAll(Chart.above(charts, width, height - lines.size()));
        lines.addAll(detailPane(row, width, height - lines.size()));
        return lines;
    }

    final List<Line> detailPane(T row, int width, int height) {
        if (!key.apply(row).equals(detailKey)) detailText = new ScrollingText();
        detailKey = key.apply(row);
        TextPane pane = new TextPane(width - Box.SIDES);
        detail(row, pane);
        return detailText.draw(name(row), pane.lines(), width, height);
    }

    @Override
    public boolean press(String pressed) {
        if (!pressed.equals("Enter")) return grid.press(pressed);
        grid.selection().ifPresent(this::drill);
        return true;
    }

    void drill(T row) {
        Object wanted = key.apply(row);
        Supplier<Optional<T>> current = () -> rows().stream()
                .filter(candidate -> key.apply(candidate).equals(wanted))
                .findFirst();
        place.open(new Page(
                name(row),
                pane -> current.get()
                        .ifPresentOrElse(now -> detail(now, pane), () -> pane.text("It is gone.", TextStyle.DIM)),
                () -> current.get()
                        .filter(_ -> place.drawsHistory())
                        .map(this::charts)
                        .orElse(List.of())));
    }

    @Override
    public List<String> hints() {
        return List.of("Enter open", "/ filter", "s sort");
    }

    @Override
    final int selectedRank() {
        return grid.selection().map(rank::applyAsInt).orElse(-1);
    }
}
