package dev.floe.tui.draw;

import com.googlecode.lanterna.SGR;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.terminal.Terminal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts frames on a Lanterna terminal, and names its keys. Closing it gives the terminal its own screen back. It writes
 * the spans that changed by itself, because Lanterna's screen, which compares cells, took most of top's time.
 */
public final class Display implements AutoCloseable {
    private final Terminal terminal;
    private final TerminalAbilities look;
    private TerminalSize size;
    private List<Line> shown = List.of();

    public Display(Terminal terminal, TerminalAbilities look) throws IOException {
        this.terminal = terminal;
        this.look = look;
        size = terminal.getTerminalSize();
        terminal.enterPrivateMode();
        terminal.setCursorVisible(false);
    }

    /** Whether the size has changed since the last call. */
    public boolean wasResized() throws IOException {
        TerminalSize now = terminal.getTerminalSize();
        if (now.equals(size)) return false;
        size = now;
        forget();
        return true;
    }

    public TerminalSize size() {
        return size;
    }

    /** Makes the next frame repaint everything. */
    public void forget() {
        shown = List.of();
    }

    public void show(List<Line> frame) throws IOException {
        if (shown.isEmpty()) terminal.clearScreen();
        List<Line> lines = new ArrayList<>(frame);
        // Writing the last cell makes some terminals scroll.
        lines.add(lines.removeLast().first(size.getColumns() - 1));
        for (int row = 0; row < lines.size(); row++) {
            put(row, lines.get(row), row < shown.size() ? shown.get(row) : Line.EMPTY);
        }
        shown = lines;
        terminal.resetColorAndSGR();
        terminal.flush();
    }

    private void put(int row, Line line, Line before) throws IOException {
        Map<Integer, Line.Span> unchanged = new HashMap<>();
        int column = 0;
        for (Line.Span span : before.spans()) {
            unchanged.put(column, span);
            column += span.width();
        }
        column = 0;
        int cursor = -1;
        for (Line.Span span : line.spans()) {
            if (!span.equals(unchanged.get(column))) {
                if (cursor != column) terminal.setCursorPosition(column, row);
                write(span);
                cursor = column + span.width();
            }
            column += span.width();
        }
    }

    private void write(Line.Span span) throws IOException {
        TextStyle style = span.style();
        int colours = look.colours();
        terminal.resetColorAndSGR();
        if (colours > 0 && style != TextStyle.PLAIN) {
            terminal.setForegroundColor(style.foreground(colours));
            terminal.setBackgroundColor(style.background(colours));
        }
        for (SGR modifier : style.modifiers(colours)) terminal.enableSGR(modifier);
        // Shades stand in for a heat map's colours where there are none.
        String text = style.isHeat() && colours > 0 ? span.text().replaceAll("[·░▒▓█]", " ") : span.text();
        terminal.putString(look.spell(text));
    }

    /** The next key, as its character, as {@code Ctrl-c}, or by Lanterna's name such as {@code ArrowUp}. */
    public Optional<String> pollKey() throws IOException {
        KeyStroke key = terminal.pollInput();
        if (key == null) return Optional.empty();
        return Optional.of(
                switch (key.getKeyType()) {
                    case Character -> (key.isCtrlDown() ? "Ctrl-" : key.isAltDown() ? "Alt-" : "") + key.getCharacter();
                    default -> key.getKeyType().name();
                });
    }

    @Override
    public void close() throws IOException {
        terminal.setCursorVisible(true);
        terminal.exitPrivateMode();
    }
}
