package dev.floe.cli.launch;

import dev.floe.engine.os.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Decides when a job ends, and with what status. Events come from any thread; one thread acts on them. */
final class Supervisor {
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration LEAST_TIME_TO_OBEY = Duration.ofSeconds(2);

    private enum Stage {
        RUNNING,
        /** A rank has failed, and the others may end by themselves. */
        GRACE,
        /** The ranks have been asked to end. */
        SIGNALLED,
        KILLED
    }

    private sealed interface Event {}

    private record Ended(Ending ending) implements Event {}

    private record Received(Signal signal) implements Event {}

    private record Cancelled() implements Event {}

    private final JobPlan plan;
    private final Ranks ranks;
    private final OutputSink err;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private Stage stage = Stage.RUNNING;
    private long stageSince;
    private int ended;
    private int status;

    Supervisor(JobPlan plan, Ranks ranks, OutputSink err) {
        this.plan = plan;
        this.ranks = ranks;
        this.err = err;
    }

    void ended(Ending ending) {
        events.add(new Ended(ending));
    }

    void received(Signal signal) {
        events.add(new Received(signal));
    }

    /** Kills the ranks without a word. */
    void cancel() {
        events.add(new Cancelled());
    }

    /** Returns the job's status once every rank has ended. */
    int supervise() throws IOException, InterruptedException {
        while (ended < plan.ranks) {
            switch (events.poll(TICK.toNanos(), TimeUnit.NANOSECONDS)) {
                case Ended event -> onEnd(event.ending());
                case Received event -> onSignal(event.signal());
                case Cancelled _ -> kill();
                case null -> ranks.noteOffspring();
            }
            escalate();
        }
        return status;
    }

    private void onEnd(Ending ending) throws IOException, InterruptedException {
        ended++;
        ranks.bury(ending);
        if (!ending.failed() || stage.compareTo(Stage.SIGNALLED) >= 0) return;
        String report = "rank " + ending.rank() + " (pid " + ending.pid() + ") " + ending.how();
        if (status != 0) {
            if (plan.keepsGoing) err.say(report);
            return;
        }
        status = ending.status();
        err.say("job " + plan.name + " failed: " + report);
        if (!plan.keepsGoing) enter(Stage.GRACE);
    }

    private void onSignal(Signal signal) {
        if (signal == Signal.USR1) {
            ranks.send(signal);
        } else if (stage == Stage.SIGNALLED) {
            kill();
        } else if (stage != Stage.KILLED) {
            if (status == 0) status = signal.status();
            err.say("received " + signal + "; ending " + living());
            askToEnd(signal);
        }
    }

    private void escalate() {
        if (ranks.living().isEmpty()) return;
        Duration waited = Duration.ofNanos(System.nanoTime() - stageSince);
        if (waited.compareTo(plan.grace) < 0) return;
        if (stage == Stage.GRACE) {
            err.say("ending " + living() + " (--keep-going would leave them running)");
            askToEnd(Signal.TERM);
        } else if (stage == Stage.SIGNALLED && waited.compareTo(LEAST_TIME_TO_OBEY) >= 0) {
            err.say("killing " + living() + ", still running after " + Text.duration(waited.toNanos()));
            kill();
        }
    }

    private void askToEnd(Signal signal) {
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

    private String living() {
        List<Integer> living = ranks.living();
        return (living.size() == 1 ? "rank " : "ranks ") + Text.ranges(living);
    }
}
