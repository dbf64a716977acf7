package dev.floe.tui.view;

import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.ScrollingText;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Scrolling text, which is written anew for every frame, with any charts above it. */
public class Page extends View {
    private final String title;
    private final Consumer<TextPane> content;
    private final Supplier<List<Chart>> charts;
    private final ScrollingText text = new ScrollingText();

    public Page(String title, Consumer<TextPane> content) {
        this(title, content, List::of);
    }

    Page(String title, Consumer<TextPane> content, Supplier<List<Chart>> charts) {
        this.title = title;
        this.content = content;
        this.charts = charts;
    }

    @Override
    public List<Line> draw(int width, int height) {
        TextPane pane = new TextPane(width - Box.SIDES);
        content.accept(pane);
        List<Line> shown = pane.lines().stream()
                .filter(line -> filter.isEmpty() || line.holds(filter))
                .toList();
        if (shown.isEmpty() && !filter.isEmpty()) shown = List.of(Line.of(nothingMatches(), TextStyle.DIM));
        List<Line> lines = Chart.above(charts.get(), width, height);
        lines.addAll(text.draw(title, shown, width, height - lines.size()));
        return lines;
    }

    @Override
    public boolean press(String key) {
        return text.press(key);
    }

    @Override
    public List<String> hints() {
        return List.of("↑↓ scroll", "/ filter");
    }
}
