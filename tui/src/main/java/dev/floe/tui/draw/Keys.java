package dev.floe.tui.draw;

import java.util.OptionalInt;

/** What keys mean everywhere. */
public final class Keys {
    private Keys() {}

    /** Where a key moves a position among so many rows, unless it is no such key. The caller keeps it in bounds. */
    public static OptionalInt move(String key, int position, int page, int count) {
        return switch (key) {
            case "ArrowUp", "k" -> OptionalInt.of(position - 1);
            case "ArrowDown", "j" -> OptionalInt.of(position + 1);
            case "PageUp" -> OptionalInt.of(position - page);
            case "PageDown" -> OptionalInt.of(position + page);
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
}
