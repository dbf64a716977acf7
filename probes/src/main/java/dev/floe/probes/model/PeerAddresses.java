package dev.floe.probes.model;

import dev.floe.engine.schema.LibrarySchema;
import dev.floe.engine.schema.PathDetailSchema;
import dev.floe.engine.state.RowImage;
import java.util.HashMap;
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
            for (RowImage row : process.rows(LibrarySchema.TABLE)) {
                // Two ranks may have the same hash, which then names neither.
                ADDRESS.matcher(row.text(LibrarySchema.ADDRESSES))
                        .results()
                        .forEach(address -> ranks.merge(
                                address.group(), process.rank() + "-" + process.rank(), (_, _) -> address.group()));
            }
        }
        return job.withEachProcess(process -> process.withEachRow(PathDetailSchema.TABLE, row -> named(row, ranks)));
    }

    private static RowImage named(RowImage details, Map<String, String> ranks) {
        String peers = ADDRESS.matcher(details.text(PathDetailSchema.PEERS))
                .replaceAll(address -> ranks.getOrDefault(address.group(), address.group()));
        return details.with(PathDetailSchema.PEERS, peers);
    }
}
