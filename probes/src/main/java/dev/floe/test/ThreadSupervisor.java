package dev.floe.test;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Platform;
import dev.floe.engine.schema.ProcessSchema.Stage;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.DiagnosisReport;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.process.WorkersAsRanks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** One run of a {@link ThreadedJob}: it starts the ranks, watches them with the rules of {@code floe why}, and ends them. */
final class ThreadSupervisor {
    private static final long MILLIS_BETWEEN_READINGS = 200;
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);
    private static final int MAX_STACKS = 8;
    private static final Pattern OWN_FRAMES =
            Pattern.compile(" < " + Pattern.quote(ThreadSupervisor.class.getName()) + "\\S+");
    private final Duration hangTimeout;
    private final List<ThreadRank> ranks = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final List<AssertionError> failures = new CopyOnWriteArrayList<>();
    private final Semaphore ends = new Semaphore(0);
    /** The ranks that were stopped. What they throw from then on follows from that. */
    private final List<ThreadRank> stopped = new CopyOnWriteArrayList<>();

    ThreadSupervisor(Duration hangTimeout) {
        this.hangTimeout = hangTimeout;
    }

    void run(int size, boolean threadSafe, ThreadedJob.Program program) {
        open(size, threadSafe);
        for (ThreadRank rank : ranks)
            threads.add(Thread.ofPlatform().daemon().name("rank-" + rank.rank()).unstarted(() -> play(rank, program)));
        boolean interrupted = false;
        try {
            threads.forEach(Thread::start);
            watch();
        } catch (InterruptedException _) {
            interrupted = true;
            failHung("the test was interrupted", Diagnosis.of(read()));
        } finally {
            interrupted |= stop();
            if (interrupted) Thread.currentThread().interrupt();
        }
        if (!failures.isEmpty()) throw firstCause();
    }

    private void open(int size, boolean threadSafe) {
        Platform.require();
        Catalog.declareVariables();
        if (!Faults.ownsProcess()) Log.useLogger(true);
        Registry.global().validate().forEach(warning -> Log.warnOnce(warning, warning));
        CloseStack opened = new CloseStack();
        try {
            List<LocalWorker> workers = new ArrayList<>();
            for (int rank = 0; rank < size; rank++) {
                LocalWorker.Place place = new LocalWorker.Place(true, rank, size, true, true);
                workers.add(opened.push(new LocalWorker(place, threadSafe, Catalog.transports())));
            }
            byte[][] addresses = workers.stream().map(LocalWorker::address).toArray(byte[][]::new);
            for (LocalWorker worker : workers) {
                ranks.add(opened.push(new ThreadRank(worker.start(addresses), failures::add)));
                ranks.getLast().open();
            }
        } catch (RuntimeException | Error e) {
            opened.closeAfter(e);
            throw e;
        }
    }

    private void play(ThreadRank rank, ThreadedJob.Program program) {
        try (rank) {
            try {
                program.run(rank);
            } catch (Throwable e) {
                note(rank, "failed", e);
                // Its close must not wait for sends that nobody will receive.
                rank.stop();
            }
        } catch (RuntimeException | Error e) {
            note(rank, "failed to close", e);
        } finally {
            ends.release();
        }
    }

    private void note(ThreadRank rank, String what, Throwable thrown) {
        if (!stopped.contains(rank) && !failures.contains(thrown))
            failures.add(new AssertionError("rank " + rank.rank() + " " + what + ": " + thrown, thrown));
    }

    /** Returns when all ranks have ended, or something has failed. */
    private void watch() throws InterruptedException {
        JobState earlier = null;
        Deadline patience = Deadline.after(hangTimeout);
        for (int running = ranks.size(); running > 0 && failures.isEmpty(); ) {
            if (ends.tryAcquire(MILLIS_BETWEEN_READINGS, TimeUnit.MILLISECONDS)) {
                running--;
                continue;
            }
            JobState job = read();
            if (earlier != null) {
                Diagnosis diagnosis = Diagnosis.of(earlier, job);
                if (diagnosis.verdict() == Verdict.HEALTHY || earlier.progress() != job.progress())
                    patience = Deadline.after(hangTimeout);
                if (diagnosis.hasDeadlock()) failHung("the ranks are deadlocked", diagnosis);
                else if (patience.hasPassed())
                    failHung(
                            "no message has moved for " + Text.millis(hangTimeout.toMillis()) + " (hangTimeout)",
                            diagnosis);
            }
            earlier = job;
        }
    }

    private JobState read() {
        WorkersAsRanks job = new WorkersAsRanks(ThreadRank.JOB_NAME, ranks.size());
        for (ThreadRank rank : ranks) {
            Stage stage = rank.stage();
            if (stage == Stage.CLOSED) job.addEnded(rank.rank(), rank.closedAt());
            else job.add(rank.rank(), rank.workerId(), stage, Phase.RUNNING);
        }
        return job.read(System::currentTimeMillis);
    }

    private void failHung(String cause, Diagnosis diagnosis) {
        String report = String.join("\n", DiagnosisReport.lines(diagnosis, true, (_, text) -> text));
        AssertionError failure =
                new AssertionError(cause + "\n" + OWN_FRAMES.matcher(report).replaceAll("")
                        + "\n\nThe ranks' stacks are among the suppressed exceptions.");
        addStacks(failure, "was here");
        failures.add(failure);
    }

    private void addStacks(AssertionError failure, String words) {
        threads.stream().filter(Thread::isAlive).limit(MAX_STACKS).forEach(thread -> {
            Throwable stack = new Throwable(thread.getName() + " " + words);
            stack.setStackTrace(thread.getStackTrace());
            failure.addSuppressed(stack);
        });
    }

    /** Ends the ranks that still run, and tells whether this thread was interrupted meanwhile. */
    private boolean stop() {
        // A rank that closed its job itself may have an exception on its way out, which is what made its peers fail.
        List<ThreadRank> running =
                ranks.stream().filter(rank -> rank.stage() == Stage.JOINED).toList();
        stopped.addAll(running);
        ranks.forEach(ThreadRank::stop);
        for (ThreadRank rank : running) {
            Thread thread = threads.get(rank.rank());
            if (thread.getState() == Thread.State.NEW) rank.close();
            thread.interrupt();
        }
        boolean interrupted = false;
        Deadline deadline = Deadline.after(TIME_TO_END);
        for (Thread thread : threads) {
            while (thread.isAlive() && !deadline.hasPassed()) {
                try {
                    thread.join(Duration.ofNanos(deadline.remainingNanos()));
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        }
        if (!failures.isEmpty()) addStacks(firstCause(), "did not end, and is still here");
        threads.forEach(Thread::interrupt);
        return interrupted;
    }

    private AssertionError firstCause() {
        return failures.stream()
                .filter(failure -> !blamesPeer(failure))
                .findFirst()
                .orElse(failures.getFirst());
    }

    private static boolean blamesPeer(AssertionError failure) {
        return failure.getCause() instanceof RequestException cause
                && (cause.kind() == RequestException.Kind.PEER_CLOSED
                        || cause.kind() == RequestException.Kind.PEER_FAILED);
    }
}
