package dev.floe.tui.view;

import dev.floe.tui.draw.Line;
import java.util.List;

/** What fills the screen between the tabs and the footer. */
public abstract class View {
    /** The text that rows must hold to be shown. */
    public String filter = "";

    /** Gives at most {@code height} lines. */
    public abstract List<Line> draw(int width, int height);

    /** Whether the key was this view's. */
    public abstract boolean press(String key);

    /** Its own keys for the footer, each as a key and a word, such as {@code s sort}. */
    public abstract List<String> hints();

    /** The rank that an action would apply to, or -1. */
    int selectedRank() {
        return -1;
    }

    /** Called when the user turns to it. */
    void enter() {}

    final String nothingMatches() {
        return "Nothing matches '" + filter + "'.";
    }
}
