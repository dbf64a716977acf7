package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.EventVariables;
import dev.floe.recordings.capture.Recovery;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * A job whose ranks are children of this process. A thread of its own forwards signals and acts on failures, so the
 * caller is free to look at the ranks meanwhile. Closing kills whatever still runs.
 */
public final class LocalJob implements AutoCloseable {
    private static final List<Signal> FORWARDED = List.of(Signal.INT, Signal.TERM, Signal.HUP, Signal.USR1);

    private final Ranks ranks;
    private final Supervisor supervisor;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    private LocalJob(Ranks ranks, Supervisor supervisor) {
        this.ranks = ranks;
        this.supervisor = supervisor;
    }

    /**
     * Checks the settings and starts the ranks, whose output goes to the two writers from other threads.
     *
     * @throws FloeException for a bad setting, before any rank starts
     */
    public static LocalJob start(JobPlan plan, PrintWriter out, PrintWriter err) throws IOException {
        OutputSink errors = new OutputSink(err, plan.labelsOutput);
        RankCommand command = new RankCommand(plan);
        List<String> words = command.words();
        command.warnings().forEach(errors::say);
        Ranks ranks = new Ranks();
        Notices notices = new Notices(errors);
        Supervisor supervisor = new Supervisor(plan, ranks, notices);
        try {
            ranks.start(plan, words, new OutputSink(out, plan.labelsOutput), errors, supervisor::ended);
        } catch (IOException | RuntimeException e) {
            ranks.close();
            throw e;
        }
        LocalJob job = new LocalJob(ranks, supervisor);
        Thread.ofPlatform().daemon().name("floe-supervisor").start(() -> job.supervise(plan, notices, errors));
        return job;
    }

    private void supervise(JobPlan plan, Notices notices, OutputSink errors) {
        try {
            int result;
            try (notices;
                    var _ = new SignalForwarding(FORWARDED, supervisor::received);
                    ranks) {
                result = supervisor.supervise();
                String recordings = plan.settings.get(EventVariables.DIRECTORY.name());
                if (recordings != null) Recovery.recover(Path.of(recordings)).forEach(errors::say);
            }
            status.complete(result);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            status.completeExceptionally(e);
        }
    }

    /** The id by which the ranks' state files know the job. */
    public String id() {
        return ranks.jobId();
    }

    /** By rank. */
    public List<Long> pids() {
        return ranks.pids();
    }

    /** Waits at most so long for the end, and says whether it has come. */
    public boolean endsWithin(Duration time) {
        return status.handle((_, _) -> true)
                .completeOnTimeout(false, time.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    /** Waits for every rank and all its output, and gives the status of the first that failed, or 0. */
    public int await() {
        try {
            return status.join();
        } catch (CompletionException e) {
            throw new FloeException("lost track of the job, and ended it: " + e.getCause(), e.getCause());
        }
    }

    @Override
    public void close() {
        if (status.isDone()) return;
        supervisor.cancel();
        await();
    }
}
