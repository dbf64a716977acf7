package dev.floe.cli.debug;

import dev.floe.probes.debug.WatchedFaults;
import dev.floe.probes.model.ProcessState;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Which faults of a job have had their report, on any of its hosts. Each leaves an empty file beside the monitor, which
 * all hosts see. Where that folder cannot be written, a report too many is better than none.
 */
final class ReportedFaults {
    private static final Duration KEEP_TIME = Duration.ofDays(1);

    private final ProcessState rank;
    private final File folder;
    private final String prefix;
    private int added;

    ReportedFaults(ProcessState rank) {
        this.rank = rank;
        folder = WatchedFaults.monitorOf(rank)
                .map(monitor -> monitor.resolveSibling("reported"))
                .orElse(rank.companion(".reported"))
                .toFile();
        prefix = rank.jobId().replaceAll("[^\\w-]", "_") + ".";
        folder.mkdir();
        long oldest = System.currentTimeMillis() - KEEP_TIME.toMillis();
        // Pids and so ids recur in containers.
        markers()
                .filter(marker ->
                        marker.lastModified() < (marker.getName().startsWith(prefix) ? rank.startedAt() : oldest))
                .forEach(File::delete);
    }

    private Stream<File> markers() {
        return Stream.ofNullable(folder.listFiles()).flatMap(Arrays::stream);
    }

    long count() {
        return Math.max(
                added,
                markers()
                        .filter(marker -> marker.getName().startsWith(prefix + "report-"))
                        .count());
    }

    /** False if a fault like this has been reported already. */
    boolean add(String signature) {
        boolean isNew = claim("report-" + Integer.toHexString(signature.hashCode()));
        if (isNew) added++;
        return isNew;
    }

    /** False if this host's ranks have been saved already. */
    boolean addSnapshot() {
        return claim("snapshot-" + Integer.toHexString(rank.host().hashCode()));
    }

    private boolean claim(String name) {
        try {
            return new File(folder, prefix + name).createNewFile();
        } catch (IOException _) {
            return true;
        }
    }
}
