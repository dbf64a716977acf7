package dev.floe.tui.draw;

import dev.floe.tui.draw.Input.Gesture;
import java.util.List;
import java.util.OptionalInt;

/** A box of text that keys and the wheel scroll. */
public final class ScrollingText {
    private int top;
    private int page = 1;
    private int count;

    public List<Line> draw(String title, List<Line> lines, int width, int height) {
        count = lines.size();
        page = Math.max(1, height - 2);
        top = Math.clamp(top, 0, Math.max(0, count - page));
        String note = count > page ? (top + 1) + "-" + (top + page) + "/" + count : "";
        return Box.of(title, note, lines.subList(top, count), width, height).stream()
                .map(line -> line.on(Gesture.WHEEL_UP, () -> press(Keys.WHEEL_UP))
                        .on(Gesture.WHEEL_DOWN, () -> press(Keys.WHEEL_DOWN)))
                .toList();
    }

    public boolean press(String key) {
        OptionalInt moved = Keys.move(key, top, page, count);
        top = moved.orElse(top);
        return moved.isPresent();
    }
}
