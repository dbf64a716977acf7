package dev.floe.cli.inspect;

import dev.floe.engine.os.Text;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.HangDetector;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Watches a job for {@code floe run --hang-timeout}. */
public final class HangWatch {
    private static final long SHORTEST_PAUSE_MILLIS = 200;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final LocalSource source;
    private final String jobId;
    private final Duration limit;
    private final HangDetector detector;
    private final long pauseMillis;
    private long lastCheck = System.nanoTime();

    public HangWatch(Path folder, String jobId, Duration limit) {
        source = new LocalSource(folder);
        this.jobId = jobId;
        this.limit = limit;
        detector = new HangDetector(limit);
        pauseMillis =
                Math.clamp(TimeUnit.MILLISECONDS.convert(limit) / 10, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
    }

    /** Call it often; it paces itself. Once the job has hung, it prints what {@code floe why} would and gives true. */
    public boolean check(PrintWriter err) {
        long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastCheck);
        if (elapsed < pauseMillis) return false;
        lastCheck = System.nanoTime();
        // Time for which the launcher was suspended along with its job does not count.
        long watched = Math.min(elapsed, pauseMillis + 1000);
        Optional<Diagnosis> hang = source.read(Detail.ACTIVITY, jobId).jobs().stream()
                .filter(job -> job.id().equals(jobId))
                .findFirst()
                .flatMap(job -> detector.next(job, watched));
        if (hang.isEmpty()) return false;
        err.println("floe: the job has hung for " + Text.duration(limit.toNanos()) + " (--hang-timeout)");
        WhyReport.print(hang.get(), false, err);
        return true;
    }
}
