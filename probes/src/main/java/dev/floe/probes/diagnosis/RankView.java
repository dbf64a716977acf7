package dev.floe.probes.diagnosis;

import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.WorkerState;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * What the rules need of one rank, decoded once.
 *
 * @param queue the entries of the job's worker
 * @param polls what it seems to poll for, if it has no stalled wait
 * @param endpoints by rank
 */
record RankView(
        ProcessState process,
        boolean threadSafe,
        List<QueueEntry> queue,
        List<Stall> stalls,
        List<Stall> polls,
        List<GroupState> groups,
        NavigableMap<Integer, EndpointState> endpoints) {
    static RankView of(ProcessState process) {
        Optional<WorkerState> worker = process.jobWorker();
        int id = worker.map(WorkerState::id).orElse(-1);
        List<QueueEntry> queue =
                process.queues().stream().filter(entry -> entry.worker() == id).toList();
        List<Stall> stalls = Stall.allOf(process);
        boolean mayPoll = stalls.isEmpty() && worker.isPresent() && process.phase() == Phase.RUNNING;
        return new RankView(
                process,
                worker.map(WorkerState::threadSafe).orElse(false),
                queue,
                stalls,
                mayPoll ? Stall.pollsOf(process, worker.get(), queue) : List.of(),
                process.groups().stream().filter(group -> group.worker() == id).toList(),
                process.endpointsByRank());
    }

    int rank() {
        return process.rank();
    }

    long framesSentTo(int peer) {
        EndpointState endpoint = endpoints.get(peer);
        return endpoint == null ? 0 : endpoint.framesSent();
    }

    long framesReceivedFrom(int peer) {
        EndpointState endpoint = endpoints.get(peer);
        return endpoint == null ? 0 : endpoint.framesReceived();
    }

    /** Those sent and those received. */
    long frames() {
        return endpoints.values().stream().mapToLong(EndpointState::frames).sum();
    }

    long framesReceived() {
        return endpoints.values().stream()
                .mapToLong(EndpointState::framesReceived)
                .sum();
    }
}
