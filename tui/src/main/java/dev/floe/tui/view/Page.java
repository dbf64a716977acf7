package dev.floe.tui.view;

import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Keys;
import dev.floe.tui.draw.Line;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;

/** Scrolling text, which is written anew for every frame. */
public class Page extends View {
    private final String title;
    private final IntFunction<List<Line>> content;
    private int top;
    private int page = 1;
    private int count;

    /** The content is given the width that it may use. */
    public Page(String title, IntFunction<List<Line>> content) {
        this.title = title;
        this.content = content;
    }

    @Override
    public List<Line> draw(int width, int height) {
        List<Line> lines = content.apply(width - Box.SIDES).stream()
                .filter(line -> filter.isEmpty() || line.holds(filter))
                .toList();
        count = lines.size();
        page = Math.max(1, height - 2);
        top = Math.clamp(top, 0, Math.max(0, count - page));
        String note = count > page ? (top + 1) + "-" + (top + page) + "/" + count : "";
        return Box.of(title, note, lines.subList(top, count), width, height);
    }

    @Override
    public boolean press(String key) {
        OptionalInt moved = Keys.move(key, top, page, count);
        top = moved.orElse(top);
        return moved.isPresent();
    }

    @Override
    public List<String> hints() {
        return List.of("↑↓ scroll", "/ filter");
    }
}
