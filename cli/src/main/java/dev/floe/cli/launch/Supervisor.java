package dev.floe.cli.launch;

import dev.floe.cli.inspect.HangWatch;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.triage.Epilogue;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Text;
import dev.floe.probes.debug.FrozenRanks;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides when a job ends, and with what status. Events come from any thread; one thread acts on them. */
final class Supervisor {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration MIN_TIME_TO_OBEY = Duration.ofSeconds(2);

    private enum Stage {
        RUNNING,
        /** A rank has failed, and the others may end by themselves. */
        GRACE,
        /** The ranks have been asked to end. */
        SIGNALLED,
        KILLED
    }

    private interface Event {
        void handle() throws IOException;
    }

    private final JobPlan plan;
    private final Ranks ranks;
    private final Notices notices;
    private final Failures failures;
    private final FrozenRanks frozen;
    private final @Nullable HangWatch hangWatch;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Set<Failures.Failure> reported = new HashSet<>();
    private Stage stage = Stage.RUNNING;
    private long stageSince;
    private int ended;
    private int status;
    private Failures.@Nullable Failure firstFailure;

    Supervisor(JobPlan plan, Ranks ranks, Notices notices) {
        this.plan = plan;
        this.ranks = ranks;
        this.notices = notices;
        Path stateFolder = FloeDirectory.path();
        failures = new Failures(stateFolder, ranks.jobId());
        frozen = new FrozenRanks(stateFolder);
        hangWatch = plan.hangTimeout == null ? null : new HangWatch(stateFolder, ranks.jobId(), plan.hangTimeout);
    }

    void ended(ExitStatus ending) {
        events.add(() -> onEnd(ending));
    }

    void received(Signal signal) {
        events.add(() -> onSignal(signal));
    }

    /** Kills the ranks without a word. */
    void cancel() {
        events.add(this::kill);
    }

    /** Returns the job's status once every rank has ended. */
    int supervise() throws IOException, InterruptedException {
        while (ended < plan.ranks) {
            Event event = events.poll(TICK.toNanos(), TimeUnit.NANOSECONDS);
            if (event != null) event.handle();
            else patrol();
            // The grace time begins anew when the last frozen rank goes on.
            if (!isEnding() && frozen.holdJob(ranks.living(), notices::say)) enter(stage);
            else if (!ranks.living().isEmpty()) escalate();
            if (stage == Stage.GRACE && (failures.firstIsCertain() || hasWaited(plan.grace))) reportFailures();
        }
        if (firstFailure != null && plan.diagnosesFailure) diagnose(firstFailure);
        return status;
    }

    private String headline(Failures.Failure first) {
        return "job " + plan.name + " failed: " + first.describe();
    }

    private void diagnose(Failures.Failure first) {
        notices.report(out -> {
            try {
                Epilogue.ofRun(ranks.lastErrors(first.ending().rank()), headline(first), out);
            } catch (IOException e) {
                out.println("floe: the failure cannot be diagnosed: " + Text.printable(String.valueOf(e.getMessage())));
            }
        });
    }

    private void onEnd(ExitStatus ending) throws IOException {
        ended++;
        ranks.bury(ending);
        notices.waitFor(() -> ranks.drain(ending.rank()));
        if (isEnding()) return;
        failures.add(ending);
        if (ending.failed() && stage == Stage.RUNNING) enter(Stage.GRACE);
    }

    private void reportFailures() {
        if (status == 0) {
            Failures.Failure first = failures.first();
            status = first.ending().status();
            reported.add(first);
            firstFailure = first;
            notices.say(headline(first));
        }
        if (!plan.keepsGoing) return;
        for (Failures.Failure failure : failures.all()) {
            if (reported.add(failure)) notices.say(failure.describe());
        }
    }

    private void onSignal(Signal signal) {
        if (signal == Signal.USR1) {
            ranks.send(signal);
            return;
        }
        notices.hurry();
        if (isEnding()) {
            kill();
        } else {
            notices.say("received " + signal + "; ending " + living());
            askToEnd(signal, signal.status());
        }
    }

    private void patrol() {
        ranks.noteOffspringIfDue();
        if (hangWatch == null || isEnding()) return;
        StringWriter report = new StringWriter();
        if (hangWatch.check(new PrintWriter(report)).isEmpty()) return;
        notices.report(out -> out.print(report));
        askToEnd(Signal.TERM, FloeCommand.PROBLEM_FOUND);
    }

    private void escalate() {
        if (stage == Stage.GRACE && failures.abort().isPresent()) {
            Failures.Failure abort = failures.abort().get();
            reportFailures();
            if (reported.add(abort)) notices.say(abort.describe());
            notices.say("ending " + living());
            askToEnd(Signal.TERM, status);
        }
        if (!hasWaited(plan.grace)) return;
        if (stage == Stage.GRACE && !plan.keepsGoing) {
            reportFailures();
            notices.say("ending " + living() + " (--keep-going prevents this)");
            askToEnd(Signal.TERM, status);
        } else if (stage == Stage.SIGNALLED && hasWaited(MIN_TIME_TO_OBEY)) {
            notices.say("killing " + living() + ", which did not end when asked to");
            kill();
        }
    }

    private void askToEnd(Signal signal, int statusUnlessFailed) {
        if (stage == Stage.GRACE) reportFailures();
        if (status == 0) status = statusUnlessFailed;
        ranks.send(signal);
        // A stopped process holds the signal until it goes on.
        ranks.send(Signal.CONT);
        enter(Stage.SIGNALLED);
    }

    private void kill() {
        if (status == 0) status = Signal.KILL.status();
        ranks.send(Signal.KILL);
        enter(Stage.KILLED);
    }

    private void enter(Stage next) {
        stage = next;
        stageSince = System.nanoTime();
    }

    private boolean isEnding() {
        return stage == Stage.SIGNALLED || stage == Stage.KILLED;
    }

    private boolean hasWaited(Duration time) {
        return System.nanoTime() - stageSince >= time.toNanos();
    }

    private String living() {
        Set<Integer> living = ranks.living().keySet();
        return living.isEmpty() ? "the job" : Text.ranks(living);
    }
}
