package dev.floe.tui;

import com.googlecode.lanterna.TerminalPosition;
import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.TextCharacter;
import com.googlecode.lanterna.input.KeyStroke;
import com.googlecode.lanterna.input.KeyType;
import com.googlecode.lanterna.input.MouseAction;
import com.googlecode.lanterna.input.MouseActionType;
import com.googlecode.lanterna.terminal.virtual.DefaultVirtualTerminal;
import dev.floe.probes.process.StateSource;
import dev.floe.testing.Await;
import dev.floe.tui.draw.TerminalAbilities;
import dev.floe.tui.view.Tab;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Top on Lanterna's virtual terminal. */
final class VirtualTop implements AutoCloseable {
    static final TerminalAbilities COLOUR = new TerminalAbilities(256, false);

    private final AtomicInteger keysWaiting = new AtomicInteger();
    private final DefaultVirtualTerminal terminal = new DefaultVirtualTerminal(new TerminalSize(80, 24)) {
        @Override
        public synchronized KeyStroke pollInput() {
            KeyStroke key = super.pollInput();
            if (key != null) keysWaiting.decrementAndGet();
            return key;
        }
    };
    private final FutureTask<Void> running;

    VirtualTop(StateSource source, TerminalAbilities look, boolean readOnly, Path prefix) {
        Settings settings = new Settings(
                "",
                OptionalInt.empty(),
                Tab.RANKS,
                Duration.ofMillis(200),
                readOnly,
                true,
                look,
                prefix,
                process -> "the debugger was opened on rank " + process.rank());
        running = new FutureTask<>(() -> {
            new Top(source, settings).run(() -> terminal);
            return null;
        });
        Thread.ofPlatform().daemon().start(running);
    }

    VirtualTop(StateSource source) {
        this(source, COLOUR, false, null);
    }

    void awaitKeysTaken() {
        Await.until("the keys are taken", () -> keysWaiting.get() == 0 || running.isDone());
    }

    VirtualTop type(String text) {
        keysWaiting.addAndGet(text.length());
        text.chars()
                .forEach(letter -> terminal.addInput(
                        switch (letter) {
                            case '\n' -> new KeyStroke(KeyType.Enter);
                            case '\u001b' -> new KeyStroke(KeyType.Escape);
                            case '\b' -> new KeyStroke(KeyType.Backspace);
                            default -> new KeyStroke((char) letter, false, false);
                        }));
        return this;
    }

    /** Clicks on the first match of a regular expression, once it is shown. */
    VirtualTop click(String pattern) {
        TerminalPosition place = find(pattern);
        return click(place.getColumn(), place.getRow());
    }

    VirtualTop click(int column, int row) {
        TerminalPosition place = new TerminalPosition(column, row);
        return point(new MouseAction(MouseActionType.CLICK_DOWN, 1, place))
                .point(new MouseAction(MouseActionType.CLICK_RELEASE, 1, place));
    }

    VirtualTop wheelDown(String pattern) {
        return point(new MouseAction(MouseActionType.SCROLL_DOWN, 5, find(pattern)));
    }

    private VirtualTop point(MouseAction action) {
        keysWaiting.incrementAndGet();
        terminal.addInput(action);
        return this;
    }

    private TerminalPosition find(String pattern) {
        AtomicInteger start = new AtomicInteger();
        Await.until(() -> "no " + pattern + " in\n" + text(), () -> {
            Matcher match = Pattern.compile(pattern).matcher(text());
            start.set(match.find() ? match.start() : -1);
            return start.get() >= 0;
        });
        int stride = terminal.getTerminalSize().getColumns() + 1;
        return new TerminalPosition(start.get() % stride, start.get() / stride);
    }

    VirtualTop resize(int columns, int rows) {
        terminal.setTerminalSize(new TerminalSize(columns, rows));
        return this;
    }

    /** Waits until each regular expression is found on the screen. */
    VirtualTop shows(String... patterns) {
        Await.until(() -> "no " + List.of(patterns) + " in\n" + text(), () -> {
            if (running.state() == Future.State.FAILED) throw new AssertionError(running.exceptionNow());
            String text = text();
            return Stream.of(patterns)
                    .allMatch(pattern -> Pattern.compile(pattern).matcher(text).find());
        });
        return this;
    }

    List<List<TextCharacter>> cells() {
        synchronized (terminal) {
            TerminalSize size = terminal.getTerminalSize();
            return IntStream.range(0, size.getRows())
                    .mapToObj(row -> IntStream.range(0, size.getColumns())
                            .mapToObj(column -> terminal.getCharacter(column, row))
                            .toList())
                    .toList();
        }
    }

    String text() {
        return cells().stream()
                .map(row -> row.stream().map(TextCharacter::getCharacterString).collect(Collectors.joining()))
                .collect(Collectors.joining("\n"));
    }

    @Override
    public void close() {
        terminal.addInput(new KeyStroke('c', true, false));
        Await.until("top has ended", running::isDone);
        running.resultNow();
    }
}
