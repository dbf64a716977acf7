package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Text;
import dev.floe.probes.calls.CallLog;
import dev.floe.probes.calls.LoggedJob;
import dev.floe.probes.strict.StrictCheck;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a watched job a folder for its logs, and reads them when it has ended, or stands still under {@code --strict}. */
final class LoggedCalls {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    /** Looking at a job that only computes takes at most this fraction of the time. */
    private static final int PAUSE_PER_LOOK = 50;
    /** After this time, the logs that a killed {@code floe watch} has left are removed. */
    private static final Duration KEPT = Duration.ofDays(7);

    private final String id;
    private final Path folder;
    private final boolean isKept;
    private final long limit;
    private final @Nullable StrictReport report;
    private final PrintWriter err;
    private long nextLook = System.nanoTime() + FIRST_PAUSE.toNanos();
    private long seenBytes;
    private long checkedBytes;

    /** @param kept where the logs are to stay; without it they go to the cache, which all hosts see, and are removed */
    LoggedCalls(String id, @Nullable Path kept, long limit, @Nullable StrictReport report, PrintWriter err) {
        this.id = id;
        this.limit = limit;
        this.report = report;
        this.err = err;
        isKept = kept != null;
        Path scratch = WatchLaunch.cache().resolveSibling("calls");
        folder = kept == null ? scratch.resolve(id) : kept.toAbsolutePath();
        try {
            Files.createDirectories(folder);
            if (!Files.isWritable(folder)) throw new AccessDeniedException(folder.toString());
        } catch (IOException e) {
            throw new FloeException(
                    "calls cannot be logged in " + folder + " (" + Text.reason(e)
                            + "). Give --record a folder that you can write",
                    e);
        }
        if (kept == null) FloeDirectory.removeOlderThan(scratch, KEPT);
    }

    /** What the monitor is to find in its environment. */
    Map<String, String> variables() {
        return Map.of(
                "FLOE_WATCH_LOG",
                folder.toString(),
                "FLOE_WATCH_LOG_LIMIT",
                Long.toString(limit),
                "FLOE_WATCH_STRICT",
                report == null ? "0" : "1");
    }

    /** A job that hangs may never end, so one whose logs stand still is checked as far as it has come. */
    void poll() {
        long start = System.nanoTime();
        if (report == null || start - nextLook < 0) return;
        if (!isKept) folder.toFile().setLastModified(System.currentTimeMillis());
        List<CallLog> logs = open(_ -> {});
        long bytes = logs.stream().mapToLong(CallLog::bytes).sum();
        if (bytes == seenBytes && bytes != checkedBytes) {
            checkedBytes = bytes;
            report.reportSoFar(LoggedJob.of(logs).stream().map(StrictCheck::of).toList());
        }
        seenBytes = bytes;
        long end = System.nanoTime();
        nextLook = end + Math.max(FIRST_PAUSE.toNanos(), (end - start) * PAUSE_PER_LOOK);
    }

    private List<CallLog> open(Consumer<String> problems) {
        List<CallLog> logs = new ArrayList<>();
        try {
            for (Path file : LoggedJob.files(folder, id + "-")) {
                try {
                    logs.add(CallLog.open(file));
                } catch (FloeException e) {
                    problems.accept(String.valueOf(e.getMessage()));
                }
            }
        } catch (FloeException e) {
            problems.accept(String.valueOf(e.getMessage()));
        }
        return logs;
    }

    /** Reads the logs of a job that has ended, and gives the status to exit with. */
    int finish(int status) {
        List<LoggedJob> jobs = LoggedJob.of(open(this::say));
        try {
            if (report != null)
                return report.finish(jobs.stream().map(StrictCheck::of).toList(), status);
            if (jobs.isEmpty())
                say("no calls were logged in " + folder
                        + ". Check that the command starts an MPI job, on hosts that see that folder.");
            jobs.forEach(job -> job.gaps().forEach(this::say));
            return status;
        } finally {
            putAway(jobs);
        }
    }

    private void putAway(List<LoggedJob> jobs) {
        try {
            if (!isKept) FloeDirectory.removeTree(folder);
            else for (LoggedJob job : jobs) job.storeLines();
        } catch (IOException e) {
            say("the logs in " + folder + " cannot be " + (isKept ? "given their lines" : "removed") + " ("
                    + e.getMessage() + ").");
        }
    }

    private void say(String text) {
        WatchLaunch.say(err, text);
    }
}
