package dev.floe.tui.draw;

/** What the user did. */
public sealed interface Input {
    /** A key, as its character, as {@code Ctrl-c}, or by Lanterna's name such as {@code ArrowUp}. */
    record Key(String name) implements Input {}

    /** Columns and rows count from 0. */
    record Mouse(Gesture gesture, int column, int row) implements Input {}

    enum Gesture {
        CLICK,
        WHEEL_UP,
        WHEEL_DOWN
    }
}
