package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.StartedCollective;
import dev.floe.probes.model.Wait;
import dev.floe.probes.model.WorkerState;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * What the rules need of one rank, decoded once.
 *
 * @param queue the entries of the job's worker
 * @param polls what it seems to poll for, if it has no stalled wait without a time limit
 * @param endpoints those of the engine, by rank. A watched rank may have thousands, which tell only of traffic
 */
record RankView(
        ProcessState process,
        boolean threadSafe,
        List<QueueEntry> queue,
        List<Stall> stalls,
        List<Stall> polls,
        List<GroupState> groups,
        NavigableMap<Integer, EndpointState> endpoints,
        List<Wait> calls,
        List<StartedCollective> collectives,
        boolean countsFrames,
        boolean countsMessages) {
    static RankView of(ProcessState process, LongPredicate contexts) {
        Optional<WorkerState> worker = process.jobWorker();
        int id = worker.map(WorkerState::id).orElse(-1);
        List<QueueEntry> queue =
                process.queues().stream().filter(entry -> entry.worker() == id).toList();
        List<Stall> stalls = Stall.allOf(process);
        // A loop of waits with a time limit is a way to poll.
        // A wait for any of some requests does not say which they are.
        boolean mayPoll = stalls.stream().allMatch(stall -> stall.waiting().timed() || stall.isForAny())
                && worker.isPresent()
                && process.phase() == Phase.RUNNING;
        return new RankView(
                process,
                worker.map(WorkerState::threadSafe).orElse(false),
                queue,
                stalls,
                mayPoll ? Stall.pollsOf(process, worker.get(), queue) : Stall.listedPollsOf(process),
                process.groups(contexts).stream()
                        .filter(group -> group.worker() == id)
                        .toList(),
                process.isNative() ? Collections.emptyNavigableMap() : process.endpointsByRank(),
                process.calls(),
                process.collectives(),
                process.countsFrames(),
                process.countsMessages());
    }

    int rank() {
        return process.rank();
    }

    /** Whether a thread that is not blocked may communicate. */
    boolean mayHaveFreeThread() {
        if (!process.isNative()) return threadSafe;
        return stalls.stream()
                .map(Stall::waiting)
                .anyMatch(wait -> wait.mode() != WaitSchema.Mode.FINAL
                        && (wait.threads() == 0 || wait.threads() > stalls.size()));
    }

    /** Whether a message or a request's end can make its worker run the program's code, which may then send. */
    boolean reacts() {
        return process.jobWorker()
                .flatMap(WorkerState::hooks)
                .map(hooks -> hooks.handlers() > 0 || hooks.callbacks() > 0)
                .orElseGet(this::hasHandledMessages);
    }

    // All that a file of the first release shows of handlers.
    private boolean hasHandledMessages() {
        return endpoints.values().stream()
                .flatMap(endpoint -> endpoint.routes().stream())
                .anyMatch(route -> route.service().equals("active-message")
                        && route.traffic().messagesReceived() > 0);
    }

    boolean isListening() {
        return process.jobWorker().filter(WorkerState::isListening).isPresent();
    }

    /** The peers of the job's worker that are no ranks. */
    Stream<EndpointState> connections() {
        int worker = process.jobWorkerId();
        return process.endpoints().stream()
                .filter(endpoint -> endpoint.worker() == worker && endpoint.peer() >= process.size());
    }

    /** Whether the queues lack rows, so that something may be on its way unseen. */
    boolean hasFullQueues() {
        return process.reading().image().table(QueueSchema.TABLE).leftOut() > 0;
    }

    /** Whether it is in {@code MPI_Finalize}. */
    boolean isFinalizing() {
        return calls.stream().anyMatch(wait -> wait.mode() == WaitSchema.Mode.FINAL);
    }

    boolean hasHeardFrom(int peer) {
        EndpointState endpoint = (process.isNative() ? process.endpointsByRank() : endpoints).get(peer);
        return endpoint != null
                && (endpoint.framesReceived() > 0 || endpoint.traffic().messagesReceived() > 0);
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
