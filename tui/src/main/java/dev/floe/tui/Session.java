package dev.floe.tui;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.LocalSource;
import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Dialog;
import dev.floe.tui.draw.Input;
import dev.floe.tui.draw.Keys;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import dev.floe.tui.job.Actions;
import dev.floe.tui.job.Poller;
import dev.floe.tui.view.Findings;
import dev.floe.tui.view.Navigation;
import dev.floe.tui.view.Page;
import dev.floe.tui.view.Tab;
import dev.floe.tui.view.View;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns keys and clicks into changes of state, and the state into frames. */
final class Session {
    private static final int MIN_WIDTH = 30;
    private static final int MIN_HEIGHT = 8;
    private static final List<Long> INTERVALS = List.of(100L, 250L, 500L, 1000L, 2000L, 5000L, 10_000L);

    private final Poller poller;
    private final Settings settings;
    private final Actions actions;
    private final Navigation place;
    private final Page help = Help.page();
    private boolean paused;
    private boolean typingFilter;
    private boolean over;
    private List<Line> shown = List.of();

    Session(Poller poller, Settings settings, Actions actions, boolean interactive) {
        this.poller = poller;
        this.settings = settings;
        this.actions = actions;
        place = new Navigation(poller, actions, settings.prefix(), interactive);
        place.startAt(settings.jobId(), settings.rank(), settings.tab());
    }

    /** Takes new data, and says whether there was any. */
    boolean update() {
        boolean fresh = !paused && place.sample().number() != poller.latest().number();
        if (fresh) place.update();
        return actions.takeNews() || fresh;
    }

    /** Gives exactly so many lines of exactly this width. */
    List<Line> frame(int width, int height) {
        List<Line> lines = new ArrayList<>();
        if (width < MIN_WIDTH || height < MIN_HEIGHT) {
            lines.addAll(Line.wrap("The window is too small. q quits.", TextStyle.WARNING, width));
        } else {
            boolean mayAct = !settings.readOnly() && poller.source() instanceof LocalSource;
            List<Line> footer = place.isInteractive() ? footer(width) : List.of();
            lines.addAll(Chrome.above(place, modes(), mayAct, width, this::command));
            int room = Math.max(2, height - lines.size() - footer.size());
            lines.addAll(place.view().draw(width, room));
            lines.addAll(footer);
        }
        List<Line> frame = IntStream.range(0, height)
                .mapToObj(row -> (row < lines.size() ? lines.get(row) : Line.EMPTY).fit(width))
                .toList();
        shown = actions.dialog()
                .filter(_ -> width >= MIN_WIDTH)
                .map(dialog -> Box.over(frame, dialog.draw(width, this::command)))
                .orElse(frame);
        return shown;
    }

    private String modes() {
        if (!place.isLive()) return "snapshot";
        if (!place.isInteractive()) return "";
        String pace =
                paused ? "PAUSED" : "every " + Text.duration(poller.interval().toNanos());
        return settings.readOnly() ? "read-only  " + pace : pace;
    }

    private List<Line> footer(int width) {
        View view = place.view();
        Line always = Keys.hints(
                typingFilter ? List.of("Enter keep", "Esc clear") : List.of("? help", "q quit"), width, this::command);
        Line left = Line.of(" ");
        if (typingFilter || !view.filter.isEmpty())
            left = left.plus("/" + view.filter, TextStyle.WARNING)
                    .plus(" ", typingFilter ? TextStyle.SELECTED : TextStyle.PLAIN)
                    .plus(" ");
        List<String> hints = new ArrayList<>(view.hints());
        if (place.canGoBack() || !view.filter.isEmpty()) hints.add(view.filter.isEmpty() ? "Esc back" : "Esc clear");
        if (place.isLive()) hints.add(paused ? "p go on" : "p pause");
        if (place.hasJob()) hints.addAll(List.of("w why", "Tab next view"));
        if (!typingFilter) left = left.plus(Keys.hints(hints, width - left.width() - always.width(), this::command));
        List<Line> lines = new ArrayList<>(actions.message().wrapped(width));
        lines.add(left.spread(always, width, TextStyle.PLAIN));
        return lines;
    }

    /** Whether the user wants to leave. */
    boolean isOver() {
        return over;
    }

    void press(String key) {
        // A terminal sends the same for Alt as for an Esc that the next key follows closely.
        if (key.startsWith("Alt-") && !key.equals("Alt-[")) {
            press("Escape");
            press(key.substring("Alt-".length()));
            return;
        }
        actions.say("", TextStyle.PLAIN);
        Optional<Dialog> dialog = actions.dialog();
        if (key.equals("Ctrl-c") || key.equals("EOF")) over = true;
        else if (dialog.isPresent()) actions.answer(dialog.get(), key);
        else if (typingFilter) typeFilter(key);
        else if (key.equals("q") || key.equals("F10")) over = true;
        else if (!place.view().press(key)) pressAnywhere(key);
    }

    /** Does what the last frame offers at that place. Elsewhere the wheel scrolls the view. */
    void point(Input.Mouse mouse) {
        if (mouse.row() < 0 || mouse.row() >= shown.size()) return;
        View before = place.view();
        Optional<Runnable> action = shown.get(mouse.row()).actionAt(mouse.column(), mouse.gesture());
        if (action.isPresent()) action.get().run();
        else if (mouse.gesture() != Input.Gesture.CLICK && actions.dialog().isEmpty())
            before.press(mouse.gesture() == Input.Gesture.WHEEL_UP ? Keys.WHEEL_UP : Keys.WHEEL_DOWN);
        if (!place.view().equals(before)) typingFilter = false;
    }

    /** A key that was clicked on, and so is not meant for the filter's text. */
    private void command(String key) {
        if (key.length() == 1) typingFilter = false;
        press(key);
    }

    private void typeFilter(String key) {
        View view = place.view();
        typingFilter = !key.equals("Enter") && !key.equals("Escape");
        if (key.startsWith("Arrow")) view.press(key);
        view.filter = key.equals("Escape") ? "" : Keys.type(view.filter, key);
    }

    private void pressAnywhere(String key) {
        List<Tab> tabs = List.of(Tab.values());
        switch (key) {
            case "/", "F3", "F4" -> typingFilter = true;
            case "?", "h", "F1" -> {
                if (place.view().equals(help)) place.back();
                else place.open(help);
            }
            case "Escape", "Backspace" -> {
                if (place.view().filter.isEmpty()) place.back();
                else place.view().filter = "";
            }
            case "p", " " -> paused = !paused;
            case "+", "=" ->
                changeInterval(INTERVALS.stream()
                        .filter(millis -> millis > poller.interval().toMillis()));
            case "-" ->
                changeInterval(INTERVALS.reversed().stream()
                        .filter(millis -> millis < poller.interval().toMillis()));
            case "Tab", "ReverseTab" ->
                place.show(tabs.get(Math.floorMod(place.tab().ordinal() + (key.equals("Tab") ? 1 : -1), tabs.size())));
            default -> {
                tabs.stream().filter(tab -> tab.key().equals(key)).forEach(place::show);
                if (place.hasJob()) pressInJob(key);
            }
        }
    }

    private void changeInterval(Stream<Long> candidates) {
        candidates.findFirst().ifPresent(millis -> poller.interval(Duration.ofMillis(millis)));
    }

    private void pressInJob(String key) {
        Predicate<ProcessState> frozen = process -> process.phase() == Phase.FROZEN;
        Predicate<ProcessState> faulted = process -> !process.faults().isEmpty();
        Predicate<ProcessState> alive = process -> process.phase() != Phase.DEAD;
        switch (key) {
            case "[" -> place.stepRank(-1);
            case "]" -> place.stepRank(1);
            case "w" ->
                place.open(
                        new Page("Why", pane -> Findings.inFull(place.watched().diagnosis(), pane)));
            case "f" ->
                act(
                        place.subject(frozen.and(faulted)).or(() -> place.subject(faulted)),
                        "No rank has had a fault.",
                        this::showFault);
            case "r" -> act(place.subject(frozen), "No rank is frozen.", actions::resume);
            case "d" -> act(place.subject(frozen).or(() -> place.subject(alive)), "No rank is alive.", actions::debug);
            case "K", "F9" -> act(place.chosen().filter(alive), "Select a living rank first.", actions::kill);
            default -> {
                // Not a key of top's.
            }
        }
    }

    private void act(Optional<ProcessState> subject, String otherwise, Consumer<ProcessState> action) {
        subject.ifPresentOrElse(action, () -> actions.say(otherwise, TextStyle.WARNING));
    }

    private void showFault(ProcessState process) {
        String report = process.faults().reversed().stream()
                .map(fault -> fault.report().isBlank() ? fault.headline() : fault.report())
                .collect(Collectors.joining("\n"));
        place.open(new Page("Fault of rank " + process.rank(), pane -> Findings.report(report, pane)));
    }
}
