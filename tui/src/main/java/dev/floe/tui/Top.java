package dev.floe.tui;

import com.googlecode.lanterna.terminal.Terminal;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.StateSource;
import dev.floe.tui.draw.Display;
import dev.floe.tui.draw.Input;
import dev.floe.tui.draw.TextStyle;
import dev.floe.tui.job.Actions;
import dev.floe.tui.job.Poller;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Shows the jobs of a source, which stays the caller's to close. */
public final class Top {
    private static final Duration KEY_POLL = Duration.ofMillis(25);
    private static final Duration TIME_FOR_RATES = Duration.ofMillis(250);
    private static final Duration TIME_FOR_SAMPLES = Duration.ofSeconds(1);
    private static final int TALLEST_PRINT = 4096;

    private final StateSource source;
    private final Settings settings;

    /** Gives a terminal each time that top takes the screen. Top closes it when it gives the screen back. */
    public interface Terminals {
        Terminal open() throws IOException;
    }

    public Top(StateSource source, Settings settings) {
        this.source = source;
        this.settings = settings;
    }

    /** Runs on this process's terminal until the user leaves. */
    public void run() throws IOException, InterruptedException {
        run(() -> Tty.open(settings.mouse()));
    }

    public void run(Terminals terminals) throws IOException, InterruptedException {
        try (Poller poller = new Poller(source, settings.interval(), settings.jobId())) {
            Actions actions = new Actions(poller, settings.readOnly());
            Session session = new Session(poller, settings, actions, true);
            poller.start();
            while (true) {
                Optional<Runnable> interlude;
                try (Terminal terminal = terminals.open();
                        Display display = new Display(terminal, settings.look())) {
                    interlude = converse(display, session, actions);
                }
                if (interlude.isEmpty()) return;
                interlude.get().run();
            }
        }
    }

    /** Gives what needs the terminal for a while, or nothing when the user leaves. */
    private Optional<Runnable> converse(Display display, Session session, Actions actions)
            throws IOException, InterruptedException {
        boolean stale = true;
        while (true) {
            stale |= display.wasResized();
            stale |= session.update();
            if (stale)
                display.show(session.frame(
                        display.size().getColumns(), display.size().getRows()));
            Optional<Input> input = display.poll();
            stale = input.isPresent();
            switch (input.orElse(null)) {
                case null -> Thread.sleep(KEY_POLL);
                case Input.Mouse mouse -> session.point(mouse);
                case Input.Key(String key) -> {
                    if (key.equals("Ctrl-z")) return Optional.of(Tty::suspend);
                    if (key.equals("Ctrl-l")) display.forget();
                    else session.press(key);
                }
            }
            if (session.isOver()) return Optional.empty();
            Optional<ProcessState> toDebug = actions.takeDebugRequest();
            if (toDebug.isPresent()) {
                return Optional.of(() -> actions.say(settings.debugger().apply(toDebug.get()), TextStyle.BAD));
            }
        }
    }

    /** One frame as plain text, as tall as its content. */
    public List<String> print(int width) throws InterruptedException {
        try (Poller poller = new Poller(source, settings.interval(), settings.jobId())) {
            if (source.isLive() && !poller.latest().jobs().isEmpty()) {
                boolean sampled = poller.latest().jobs().stream()
                        .flatMap(latest -> latest.job().processes().stream())
                        .anyMatch(process -> process.timeInMpi().share().isPresent());
                Thread.sleep(sampled ? TIME_FOR_SAMPLES : TIME_FOR_RATES);
                poller.read();
            }
            List<String> frame = frame(poller, width);
            if (!poller.owesVariables()) return frame;
            poller.read();
            return frame(poller, width);
        }
    }

    private List<String> frame(Poller poller, int width) {
        return new Session(poller, settings, new Actions(poller, true), false)
                .frame(width, TALLEST_PRINT).stream()
                        .filter(line -> !line.text().matches("│? *│? *"))
                        .map(settings.look()::text)
                        .toList();
    }
}
