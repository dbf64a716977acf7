package dev.floe.cli.inspect;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.HangDetector;
import dev.floe.probes.model.JobState;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Watches a job for the {@code --hang-timeout} of {@code floe run} and {@code floe watch}. */
public final class HangWatch {
    private static final long SHORTEST_PAUSE_MILLIS = 200;
    private static final long MAX_PAUSE_MILLIS = 2000;

    private final Supplier<List<JobState>> jobs;
    private final Duration limit;
    private final Map<String, HangDetector> detectors = new HashMap<>();
    private final long pauseMillis;
    private long lastCheck = System.nanoTime();

    public HangWatch(Path folder, String jobId, Duration limit) {
        this(jobIn(new LocalSource(folder), jobId), limit);
    }

    /** @param jobs reads them: a script may start several, one after another or side by side */
    public HangWatch(Supplier<List<JobState>> jobs, Duration limit) {
        this.jobs = jobs;
        this.limit = limit;
        pauseMillis = Math.clamp(TimeUnit.MILLISECONDS.convert(limit) / 10, SHORTEST_PAUSE_MILLIS, MAX_PAUSE_MILLIS);
    }

    private static Supplier<List<JobState>> jobIn(LocalSource source, String jobId) {
        return () -> source.read(Detail.ACTIVITY, jobId).job(jobId).stream().toList();
    }

    /** Call it often; it paces itself. Once a job has hung, it prints what {@code floe why} would and gives that job. */
    public Optional<JobState> check(PrintWriter err) {
        long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastCheck);
        if (elapsed < pauseMillis) return Optional.empty();
        lastCheck = System.nanoTime();
        // Time for which the launcher was suspended along with its job does not count.
        long watched = Math.min(elapsed, pauseMillis + 1000);
        List<JobState> running = jobs.get();
        detectors.keySet().retainAll(running.stream().map(JobState::id).toList());
        Optional<Diagnosis> hang = running.stream()
                .flatMap(job ->
                        detectors.computeIfAbsent(job.id(), _ -> new HangDetector(limit)).next(job, watched).stream())
                .findFirst();
        if (hang.isEmpty()) return Optional.empty();
        err.println("floe: the job has hung for " + Text.duration(limit.toNanos()) + " (--hang-timeout)");
        WhyReport.print(hang.get(), false, err);
        return Optional.of(hang.get().job());
    }
}
