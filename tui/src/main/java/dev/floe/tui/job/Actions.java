package dev.floe.tui.job;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.control.VariableChange;
import dev.floe.probes.control.VariableSetter;
import dev.floe.probes.debug.RankControl;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.VariableState;
import dev.floe.probes.process.LocalSource;
import dev.floe.tui.draw.Dialog;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whatever changes a target. Each asks first, and runs off the drawing thread. */
public final class Actions {
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(5);

    private final Poller poller;
    private final boolean readOnly;
    private final AtomicBoolean news = new AtomicBoolean();
    private volatile Line message = Line.EMPTY;
    private @Nullable Dialog dialog;
    private @Nullable ProcessState toDebug;

    public Actions(Poller poller, boolean readOnly) {
        this.poller = poller;
        this.readOnly = readOnly;
    }

    public Optional<Dialog> dialog() {
        return Optional.ofNullable(dialog);
    }

    public void answer(Dialog asked, String key) {
        // The answer may ask the next question.
        dialog = null;
        asked.press(key).ifPresent(stillOpen -> dialog = stillOpen);
    }

    /** The outcome of the last action. */
    public Line message() {
        return message;
    }

    public void say(String text, TextStyle style) {
        message = Line.of(text, style);
    }

    /** Whether work in the background has ended since the last call. */
    public boolean takeNews() {
        return news.getAndSet(false);
    }

    /** The rank that the user wants a debugger for, once. */
    public Optional<ProcessState> takeDebugRequest() {
        Optional<ProcessState> request = Optional.ofNullable(toDebug);
        toDebug = null;
        return request;
    }

    public <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(
                work, task -> Thread.ofPlatform().daemon().start(task));
        var _ = result.whenComplete((_, _) -> news.set(true));
        return result;
    }

    public void resume(ProcessState process) {
        if (isForbidden()) return;
        String question = "Resume " + name(process) + "? Its fault then takes its course, which usually ends the rank.";
        ask("Resume", question, () -> {
            try {
                return RankControl.resume(process)
                        ? done("Resumed " + name(process) + ".")
                        : failed(name(process) + " is no longer frozen.");
            } catch (IOException e) {
                return failed("Cannot resume " + name(process) + ": " + e.getMessage());
            }
        });
    }

    public void kill(ProcessState process) {
        if (isForbidden()) return;
        ask(
                "Kill",
                "End " + name(process) + ", pid " + process.pid() + "?",
                () -> RankControl.kill(List.of(process)).isEmpty()
                        ? done("Ended " + name(process) + ".")
                        : failed(name(process) + " still lives."));
    }

    /** A frozen rank is held already, so only one that runs is asked about. */
    public void debug(ProcessState process) {
        if (isForbidden()) return;
        if (process.phase() == Phase.FROZEN) toDebug = process;
        else
            dialog = Dialog.confirm(
                    "Debug",
                    "Open a debugger on " + name(process) + "? That stops its threads.",
                    () -> toDebug = process);
    }

    /** Asks for a new value, and then whether to set it. */
    public void edit(List<ProcessState> processes, VariableState variable) {
        if (isForbidden() || processes.isEmpty()) return;
        if (!variable.isWritable()) {
            message = failed(variable.name() + " is fixed while the job runs. Give it "
                    + (processes.getFirst().isNative() ? "at start-up." : "with --mca."));
            return;
        }
        String where = Text.ranks(processes.stream().map(ProcessState::rank).toList()) + " of "
                + processes.getFirst().job();
        dialog = new Dialog(
                variable.name(),
                "It takes " + variable.allowed() + ".",
                variable.value(),
                value -> ask(
                        "Set",
                        "Set " + variable.name() + " to '" + value + "' in " + where + "?",
                        () -> outcome(VariableSetter.set(processes, variable.name(), value, TIME_TO_ANSWER), where)));
    }

    public void recordEvents(String jobId, List<ProcessState> processes) {
        if (isForbidden() || processes.isEmpty()) return;
        String where = Text.ranks(processes.stream().map(ProcessState::rank).toList());
        ask("Record", "Start a JFR recording in " + where + "? It stops when top ends.", () -> {
            try {
                List<String> problems = poller.liveEvents(jobId).record(processes);
                return problems.isEmpty() ? done("Recording in " + where + ".") : failed(problems.getFirst());
            } catch (IOException e) {
                return failed("Cannot record: " + e.getMessage());
            }
        });
    }

    private static Line outcome(List<VariableChange> changes, String where) {
        List<VariableChange> failures = changes.stream()
                .filter(change -> change.outcome() != VariableChange.Outcome.SET)
                .toList();
        if (failures.isEmpty())
            return done(changes.getFirst().name() + " = " + changes.getFirst().value() + " in " + where + ".");
        return failed("Not set in "
                + Text.ranks(failures.stream().map(VariableChange::rank).toList()) + ": "
                + failures.getFirst().error());
    }

    private void ask(String title, String question, Supplier<Line> action) {
        dialog = Dialog.confirm(title, question, () -> {
            say("Working…", TextStyle.DIM);
            var _ = inBackground(() -> {
                try {
                    message = action.get();
                } catch (FloeException e) {
                    message = failed(String.valueOf(e.getMessage()));
                }
                poller.renewVariables();
                poller.hurry();
                return message;
            });
        });
    }

    private boolean isForbidden() {
        if (readOnly) message = failed("--read-only forbids that.");
        else if (!poller.source().isLive()) message = failed("A snapshot cannot be changed.");
        else if (!(poller.source() instanceof LocalSource))
            message = failed("That works only on the rank's own host, without --hosts.");
        else return false;
        return true;
    }

    private static String name(ProcessState process) {
        return "rank " + process.rank() + " of " + process.job();
    }

    private static Line done(String text) {
        return Line.of(text, TextStyle.GOOD);
    }

    private static Line failed(String text) {
        return Line.of(text, TextStyle.BAD);
    }
}
