package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Text;
import dev.floe.probes.calls.CallLog;
import dev.floe.probes.calls.LoggedJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Gives a watched job a folder for its logs, and reads them when it has ended. */
final class LoggedCalls implements Supervision {
    private final String id;
    private final Path folder;
    private final long limit;
    private final PrintWriter err;

    LoggedCalls(String id, Path folder, long limit, PrintWriter err) {
        this.id = id;
        this.folder = folder.toAbsolutePath();
        this.limit = limit;
        this.err = err;
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new FloeException(
                    "the folder " + folder + " cannot be made (" + e + "). Give one that you can write", e);
        }
    }

    @Override
    public Map<String, String> variables() {
        return Map.of("FLOE_WATCH_LOG", folder.toString(), "FLOE_WATCH_LOG_LIMIT", Long.toString(limit));
    }

    @Override
    public boolean staysBesideJob() {
        return !WatchLaunch.isOneOfSeveralRanks();
    }

    @Override
    public int finish(WatchedRanks ranks, int status) {
        try {
            for (LoggedJob job : LoggedJob.of(LoggedJob.files(folder, id + "-").stream()
                    .map(CallLog::open)
                    .toList())) {
                job.storeLines();
                job.gaps().forEach(gap -> err.println("floe watch: " + gap));
            }
        } catch (FloeException | IOException e) {
            err.println("floe watch: " + Text.printable(String.valueOf(e.getMessage())));
        }
        err.flush();
        return status;
    }
}
