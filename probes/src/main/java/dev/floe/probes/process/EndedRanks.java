package dev.floe.probes.process;

import dev.floe.engine.bootstrap.JobFolder;
import dev.floe.engine.schema.EndedRankSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Proc;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Learns from {@code floe run} which ranks have ended. A rank that ends well removes its state file, and could not be
 * told otherwise from one that still runs out of sight.
 */
final class EndedRanks {
    private EndedRanks() {}

    /** Notes them in the reading of one running process of each job, so that snapshots carry them too. */
    static void addTo(List<ProcessState> processes) {
        Map<String, Set<Integer>> seenByJob = new HashMap<>();
        for (ProcessState process : processes)
            seenByJob.computeIfAbsent(process.jobId(), _ -> new HashSet<>()).add(process.rank());
        for (int i = 0; i < processes.size(); i++) {
            ProcessState process = processes.get(i);
            Set<Integer> seen =
                    process.phase() == Phase.RUNNING && !process.isNative() ? seenByJob.remove(process.jobId()) : null;
            if (seen == null || seen.size() >= process.size()) continue;
            List<RowImage> ended = find(process, seen);
            if (!ended.isEmpty()) processes.set(i, process.withTable(EndedRankSchema.TABLE, ended));
        }
    }

    private static List<RowImage> find(ProcessState process, Set<Integer> seen) {
        Map<String, String> environment = Proc.environment(process.pid());
        String path = environment.get(JobFolder.FOLDER_VARIABLE);
        // A process that a rank has started inherits these, and belongs to another job.
        if (path == null || !process.jobId().equals(environment.get(JobFolder.ID_VARIABLE))) return List.of();
        List<RowImage> rows = new ArrayList<>();
        try {
            JobFolder folder = new JobFolder(Path.of(path));
            for (int rank = 0; rank < process.size(); rank++) {
                long at = seen.contains(rank) ? 0 : folder.ended(rank).toFile().lastModified();
                if (at != 0)
                    rows.add(RowImage.EMPTY.with(EndedRankSchema.RANK, rank).with(EndedRankSchema.AT, at));
            }
        } catch (InvalidPathException _) {
            // This process's locale cannot spell the folder, so the ranks stay unseen.
        }
        return rows;
    }
}
