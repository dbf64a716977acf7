package dev.floe.probes.model;

import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.LibrarySchema.OwnMemory;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Which path takes a watched rank's messages to each peer. MPICH may pass them by on its own host. */
public final class PeerPaths {
    private static final String OWN_MEMORY = "MPICH's shared memory";

    private final JobState job;
    private final ProcessState process;
    private final List<PathState> paths;
    private final List<BitSet> peers;
    private final OwnMemory ownMemory;

    public PeerPaths(JobState job, ProcessState process) {
        this.job = job;
        this.process = process;
        paths = process.paths();
        peers = paths.stream().map(PathState::peers).toList();
        ownMemory = process.libraries().map(LibraryState::ownMemory).orElse(OwnMemory.NONE);
    }

    /** The job with the transport of each watched endpoint, if its readings say which peers the paths have. */
    static JobState addTo(JobState job) {
        if (job.processes().stream().noneMatch(ProcessState::hasPathDetails)) return job;
        return job.withEachProcess(
                process -> process.hasPathDetails() ? new PeerPaths(job, process).withTransports() : process);
    }

    private ProcessState withTransports() {
        return process.withEachRow(
                EndpointSchema.TABLE,
                row -> row.with(EndpointSchema.TRANSPORT, transport(row.integer(EndpointSchema.PEER))));
    }

    /** Empty for a peer that has none, or is certainly reached without one. */
    public Optional<PathState> path(int peer) {
        if (peer < 0 || (ownMemory == OwnMemory.ALL && isOnSameHost(peer))) return Optional.empty();
        // An endpoint that was made through a listener moves to a later path once it is connected.
        for (int i = paths.size() - 1; i >= 0; i--) {
            if (peers.get(i).get(peer)) return Optional.of(paths.get(i));
        }
        return Optional.empty();
    }

    /** Empty if it is not known. */
    public String transport(int peer) {
        if (ownMemory == OwnMemory.ALL && isOnSameHost(peer)) return OWN_MEMORY;
        boolean mayPassBy = ownMemory != OwnMemory.NONE && isOnSameHost(peer);
        return path(peer)
                .map(path -> mayPassBy ? OWN_MEMORY + " or " + path.describe() : path.describe())
                .orElse("");
    }

    private boolean isOnSameHost(int peer) {
        return job.rank(peer).filter(process::sharesHostWith).isPresent();
    }
}
