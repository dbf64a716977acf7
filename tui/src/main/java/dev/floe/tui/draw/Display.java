package dev.floe.tui.draw;

import com.googlecode.lanterna.SGR;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.input.MouseAction;
import com.googlecode.lanterna.terminal.Terminal;
import dev.floe.tui.draw.Input.Gesture;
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
    private static final int LEFT_BUTTON = 1;

    private final Terminal terminal;
    private final TerminalAbilities look;
    private TerminalSize size;
    private List<Line> shown = List.of();
    private int pressedRow = -1;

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

    public Optional<Input> poll() throws IOException {
        for (KeyStroke key = terminal.pollInput(); key != null; key = terminal.pollInput()) {
            Optional<Input> input = key instanceof MouseAction mouse ? gesture(mouse) : Optional.of(named(key));
            if (input.isPresent()) return input;
        }
        return Optional.empty();
    }

    private static Input named(KeyStroke key) {
        return new Input.Key(
                switch (key.getKeyType()) {
                    case Character -> (key.isCtrlDown() ? "Ctrl-" : key.isAltDown() ? "Alt-" : "") + key.getCharacter();
                    default -> key.getKeyType().name();
                });
    }

    // A click counts at its release, or a click on "quit" would leave the release to the shell.
    private Optional<Input> gesture(MouseAction mouse) {
        int row = mouse.getPosition().getRow();
        Gesture gesture = switch (mouse.getActionType()) {
            case SCROLL_UP -> Gesture.WHEEL_UP;
            case SCROLL_DOWN -> Gesture.WHEEL_DOWN;
            case CLICK_RELEASE -> row == pressedRow ? Gesture.CLICK : null;
            case CLICK_DOWN, DRAG, MOVE -> null;
        };
        pressedRow = mouse.isMouseDown() && mouse.getButton() == LEFT_BUTTON ? row : -1;
        return Optional.ofNullable(gesture)
                .map(known -> new Input.Mouse(known, mouse.getPosition().getColumn(), row));
    }

    @Override
    public void close() throws IOException {
        terminal.setCursorVisible(true);
        terminal.exitPrivateMode();
    }
}
