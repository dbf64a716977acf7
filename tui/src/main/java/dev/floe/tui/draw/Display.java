package dev.floe.tui.draw;

import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.screen.Screen.RefreshType;
import com.googlecode.lanterna.screen.TerminalScreen;
import com.googlecode.lanterna.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Puts frames on a Lanterna terminal, and names its keys. Closing it gives the terminal its own screen back. */
public final class Display implements AutoCloseable {
    private final TerminalScreen screen;
    private final Look look;
    private List<Line> shown = List.of();

    public Display(Terminal terminal, Look look) throws IOException {
        this.look = look;
        screen = new TerminalScreen(terminal);
        screen.startScreen();
        screen.setCursorPosition(null);
    }

    /** Whether the size has changed since the last call. */
    public boolean wasResized() throws IOException {
        // Asking is what makes a terminal tell its listeners.
        screen.getTerminal().getTerminalSize();
        if (screen.doResizeIfNecessary() == null) return false;
        forget();
        return true;
    }

    public TerminalSize size() {
        return screen.getTerminalSize();
    }

    /** Makes the next frame repaint everything. */
    public void forget() {
        shown = List.of();
        screen.clear();
    }

    public void show(List<Line> frame) throws IOException {
        boolean changed = false;
        for (int row = 0; row < frame.size(); row++) {
            if (row < shown.size()
                    && shown.get(row).spans().equals(frame.get(row).spans())) continue;
            put(row, frame.get(row));
            changed = true;
        }
        shown = frame;
        if (changed) screen.refresh(RefreshType.DELTA);
    }

    private void put(int row, Line line) {
        int colours = look.colours();
        int column = 0;
        for (Line.Span span : line.spans()) {
            Ink ink = span.ink();
            // Shades stand in for a heat map's colours where there are none.
            String text =
                    look.spell(ink.isHeat() && colours > 0 ? span.text().replaceAll("[·░▒▓█]", " ") : span.text());
            TextCharacter cell = TextCharacter.fromString(
                    " ", ink.foreground(colours), ink.background(colours), ink.modifiers(colours))[0];
            for (int i = 0; i < text.length(); i++) {
                cell = cell.withCharacter(text.charAt(i));
                screen.setCharacter(column, row, cell);
                column += Line.columns(text.charAt(i));
            }
        }
    }

    /** The next key, as its character, as {@code Ctrl-c}, or by Lanterna's name such as {@code ArrowUp}. */
    public Optional<String> pollKey() throws IOException {
        KeyStroke key = screen.pollInput();
        if (key == null) return Optional.empty();
        return Optional.of(
                switch (key.getKeyType()) {
                    case Character -> (key.isCtrlDown() ? "Ctrl-" : key.isAltDown() ? "Alt-" : "") + key.getCharacter();
                    default -> key.getKeyType().name();
                });
    }

    @Override
    public void close() throws IOException {
        screen.stopScreen(false);
    }
}
