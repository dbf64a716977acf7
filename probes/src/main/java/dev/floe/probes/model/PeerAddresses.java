package dev.floe.probes.model;

import dev.floe.engine.schema.LibrarySchema;
import dev.floe.engine.schema.PathDetailSchema;
import dev.floe.engine.state.RowImage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** UCX knows a peer only by its address. The peer's own row says whose address that is. */
final class PeerAddresses {
    private static final Pattern ADDRESS = Pattern.compile("@\\p{XDigit}{8}");

    private PeerAddresses() {}

    static JobState addTo(JobState job) {
        if (job.processes().stream().noneMatch(ProcessState::hasPathDetails)) return job;
        Map<String, String> ranks = new HashMap<>();
        for (ProcessState process : job.processes()) {
            for (RowImage row :
                    process.reading().image().table(LibrarySchema.TABLE).rows()) {
                // Two ranks may have the same hash, which then names neither.
                ADDRESS.matcher(row.text(LibrarySchema.ADDRESSES))
                        .results()
                        .forEach(address -> ranks.merge(
                                address.group(), process.rank() + "-" + process.rank(), (_, _) -> address.group()));
            }
        }
        List<ProcessState> processes =
                job.processes().stream().map(process -> named(process, ranks)).toList();
        return new JobState(job.name(), job.id(), job.size(), processes, job.gaps());
    }

    private static List<RowImage> details(ProcessState process) {
        return process.reading().image().table(PathDetailSchema.TABLE).rows();
    }

    private static ProcessState named(ProcessState process, Map<String, String> ranks) {
        List<RowImage> rows = details(process).stream()
                .map(row -> row.with(
                        PathDetailSchema.PEERS,
                        ADDRESS.matcher(row.text(PathDetailSchema.PEERS))
                                .replaceAll(address -> ranks.getOrDefault(address.group(), address.group()))))
                .toList();
        return new ProcessState(process.reading().withTable(PathDetailSchema.TABLE, rows));
    }
}
