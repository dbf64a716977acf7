package dev.floe.probes.diagnosis;

import dev.floe.probes.debug.Stacks;
import dev.floe.probes.debug.ThreadStack;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.WorkerState;
import dev.floe.probes.os.Grouping;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The other ends of a job's connections by socket address, which may lie in any job that its source shows. */
final class Connections {
    private static final int MAX_PLACES = 4;
    private static final int MAX_FRAMES = 4;

    /** One end of a connection, with all the stalled waits of its process. */
    record End(ProcessState process, WorkerState worker, EndpointState endpoint, List<Stall> stalls) {
        /** Gives {@code rpc (pid 12)}. */
        String name() {
            return process.job() + (process.size() > 1 ? ":" + process.rank() : "") + " (pid " + process.pid() + ")";
        }

        /** The requests and messages that its process has queued for this connection. */
        Stream<QueueEntry> queue() {
            return process.queues().stream()
                    .filter(entry -> entry.worker() == worker.id() && entry.peer() == endpoint.peer());
        }

        boolean isOfSameWorkerAs(End other) {
            return process.identity().equals(other.process.identity()) && worker.id() == other.worker.id();
        }
    }

    private final List<ProcessState> processes;
    private final Map<Long, List<End>> ends = new HashMap<>();
    private final IdentityHashMap<ProcessState, List<End>> endsByProcess = new IdentityHashMap<>();

    Connections(List<ProcessState> processes) {
        this.processes = processes;
        for (ProcessState process : processes) {
            for (End end : endsIn(process))
                ends.computeIfAbsent(end.endpoint.connection(), _ -> new ArrayList<>())
                        .add(end);
        }
    }

    /** Reads the target's neighbours if it has connections, and the stacks of those that may hold a client up. */
    static Connections around(Target target) {
        List<ProcessState> own = target.job().processes();
        Connections local = new Connections(own);
        Connections found = local.ends.isEmpty()
                ? local
                : new Connections(processesOf(target.source().read(Detail.ACTIVITY, "")));
        if (!target.isLive()) return found;
        List<String> suspects = own.stream()
                .flatMap(found::suspectsAround)
                .map(ProcessState::jobId)
                .distinct()
                .toList();
        if (suspects.isEmpty()) return found;
        List<ProcessState> all = new ArrayList<>(found.processes);
        for (String job : suspects) {
            all.removeIf(process -> process.jobId().equals(job));
            processesOf(target.source().read(Detail.STACKS, job)).stream()
                    .filter(process -> process.jobId().equals(job))
                    .forEach(all::add);
        }
        return new Connections(all);
    }

    private Stream<ProcessState> suspectsAround(ProcessState process) {
        Stream<ProcessState> peers = endsIn(process).stream()
                .flatMap(end -> otherEnd(end)
                        .map(End::process)
                        .filter(peer -> hasBlockedWorker(peer) || ConnectionRule.mayLackReply(end))
                        .stream());
        boolean isSuspect = hasBlockedWorker(process)
                || !BacklogRule.neglectedCalls(process).isEmpty();
        return isSuspect ? Stream.concat(Stream.of(process), peers) : peers;
    }

    private static boolean hasBlockedWorker(ProcessState process) {
        return process.workers().stream().anyMatch(worker -> BlockedWorkerRule.isBlocked(process, worker));
    }

    private static List<ProcessState> processesOf(Capture capture) {
        return capture.readings().stream().map(ProcessState::new).toList();
    }

    /** A process's ends of connections that are open. */
    List<End> endsIn(ProcessState process) {
        return endsByProcess.computeIfAbsent(process, Connections::findEnds);
    }

    private static List<End> findEnds(ProcessState process) {
        if (process.isNative()) return List.of();
        List<EndpointState> open = process.endpoints().stream()
                .filter(endpoint -> endpoint.connection() != 0 && endpoint.isOpen())
                .toList();
        if (open.isEmpty()) return List.of();
        Map<Integer, WorkerState> workers = new HashMap<>();
        process.workers().forEach(worker -> workers.put(worker.id(), worker));
        List<Stall> stalls = Stall.allOf(process);
        List<End> found = new ArrayList<>();
        for (EndpointState endpoint : open) {
            WorkerState worker = workers.get(endpoint.worker());
            if (worker != null) found.add(new End(process, worker, endpoint, stalls));
        }
        return found;
    }

    /** Empty also where two connections happen to have one number. */
    Optional<End> otherEnd(End end) {
        List<End> others = ends.getOrDefault(end.endpoint.connection(), List.of()).stream()
                .filter(other -> other.endpoint.dialled() != end.endpoint.dialled())
                .toList();
        return others.size() == 1 ? Optional.of(others.getFirst()) : Optional.empty();
    }

    /** The threads of a process, if its stacks were read. */
    List<ThreadStack> threadsOf(ProcessState wanted) {
        return processes.stream()
                .filter(process -> process.identity().equals(wanted.identity()) && process.hasStacks())
                .flatMap(process -> Stacks.stored(process).threads().stream())
                .toList();
    }

    /** Where a process's threads are in its own code, if its stacks were read. The most crowded places come first. */
    List<String> placesAtWork(ProcessState process) {
        Map<List<String>, List<String>> threadsByPlace = Grouping.by(
                threadsOf(process).stream(),
                thread -> thread.framesAtWork().stream().limit(MAX_FRAMES).toList(),
                ThreadStack::name);
        threadsByPlace.remove(List.<String>of());
        return threadsByPlace.entrySet().stream()
                .sorted(Comparator.comparingInt(place -> -place.getValue().size()))
                .limit(MAX_PLACES)
                .map(place -> "thread \"" + place.getValue().getFirst() + "\""
                        + (place.getValue().size() == 1
                                ? " is"
                                : " and " + (place.getValue().size() - 1) + " more are")
                        + " at " + String.join(" < ", place.getKey()))
                .toList();
    }
}
