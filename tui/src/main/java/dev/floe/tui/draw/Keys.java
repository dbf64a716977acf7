package dev.floe.tui.draw;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** What keys mean everywhere. */
public final class Keys {
    /** The wheel acts as these keys, and moves by so many rows. */
    public static final String WHEEL_UP = "WheelUp";

    public static final String WHEEL_DOWN = "WheelDown";
    private static final int WHEEL_ROWS = 3;

    private Keys() {}

    /** Where a key moves a position among so many rows, unless it is no such key. The caller keeps it in bounds. */
    public static OptionalInt move(String key, int position, int page, int count) {
        return switch (key) {
            case "ArrowUp", "k" -> OptionalInt.of(position - 1);
            case "ArrowDown", "j" -> OptionalInt.of(position + 1);
            case WHEEL_UP -> OptionalInt.of(position - WHEEL_ROWS);
            case WHEEL_DOWN -> OptionalInt.of(position + WHEEL_ROWS);
            case "PageUp", "Ctrl-b" -> OptionalInt.of(position - page);
            case "PageDown", "Ctrl-f" -> OptionalInt.of(position + page);
            case "Home", "g" -> OptionalInt.of(0);
            case "End", "G" -> OptionalInt.of(count - 1);
            default -> OptionalInt.empty();
        };
    }

    /** The text after a key was typed at its end. */
    public static String type(String text, String key) {
        if (key.equals("Backspace")) return text.substring(0, Math.max(0, text.length() - 1));
        if (key.equals("Ctrl-u")) return "";
        return key.length() == 1 ? text + key : text;
    }

    /** As many of the keys as fit. A click on one presses it. */
    public static Line hints(List<String> hints, int width, Consumer<String> press) {
        Line line = Line.EMPTY;
        for (String hint : hints) {
            int space = hint.indexOf(' ');
            String shown = hint.substring(0, space);
            String key = switch (shown) {
                case "Esc" -> "Escape";
                case "Ctrl-U" -> "Ctrl-u";
                case "[]" -> "]";
                default -> shown;
            };
            Line label = Line.of(shown, TextStyle.TITLE).plus(hint.substring(space));
            Line longer = line.plus(label.onClick(() -> press.accept(key))).plus("  ");
            if (longer.width() <= width) line = longer;
        }
        return line;
    }
}
