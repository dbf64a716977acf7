package dev.floe.cli.kit;

import dev.floe.engine.text.Text;

/** Colours for results. They apply only when standard output is a terminal and {@code NO_COLOR} is not set. */
public enum Style {
    BOLD("1"),
    DIM("2"),
    BAD("1;31"),
    GOOD("32"),
    WARNING("33"),
    ACCENT("36");

    private static final boolean ENABLED = Terminal.isOutput() && Terminal.allowsColour();

    private final String code;

    Style(String code) {
        this.code = code;
    }

    /** Makes the text printable, and colours it where colour is wanted. */
    public String of(String text) {
        String shown = Text.printableLines(text);
        return ENABLED ? "\u001b[" + code + "m" + shown + "\u001b[0m" : shown;
    }
}
