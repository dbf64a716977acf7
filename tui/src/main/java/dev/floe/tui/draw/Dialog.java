package dev.floe.tui.draw;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A question over the screen: one that takes a text, or else yes or no.
 *
 * @param text what has been typed; null for yes or no
 */
public record Dialog(
        String title, String question, @Nullable String text, Consumer<String> answered) {
    private static final int WIDEST = 68;

    public static Dialog confirm(String title, String question, Runnable action) {
        return new Dialog(title, question, null, _ -> action.run());
    }

    /** The dialog after a key, unless that closed it. Only {@code y} says yes, so a stray Enter changes nothing. */
    public Optional<Dialog> press(String key) {
        boolean accepted = text == null ? key.equalsIgnoreCase("y") : key.equals("Enter");
        if (accepted) answered.accept(text == null ? "" : text);
        if (accepted || text == null || key.equals("Escape")) return Optional.empty();
        return Optional.of(new Dialog(title, question, Keys.type(text, key), answered));
    }

    public List<Line> draw(int screenWidth, Consumer<String> press) {
        int width = Math.min(WIDEST, screenWidth - 2);
        int inner = width - Box.SIDES;
        List<Line> lines = new ArrayList<>(List.of(Line.EMPTY));
        lines.addAll(Line.wrap(question, TextStyle.PLAIN, inner));
        lines.add(Line.EMPTY);
        if (text == null) {
            lines.add(Keys.hints(List.of("y yes", "n no"), inner, press));
        } else {
            String end = text.substring(Math.max(0, text.length() - inner + 3));
            lines.add(Line.of("› ", TextStyle.TITLE).plus(end, TextStyle.BOLD).plus(" ", TextStyle.SELECTED));
            lines.add(Line.EMPTY);
            lines.add(Keys.hints(List.of("Enter go on", "Ctrl-U clear", "Esc cancel"), inner, press));
        }
        return Box.of(title, lines, width, lines.size() + 2);
    }
}
