package dev.floe.probes.diagnosis;

import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the ranks that nobody can release. Every rank that might still act is free, and so is every rank that waits for
 * a free one; what remains is stuck.
 *
 * <p>Ranks are read at different moments. Equal frame counts at both ends of every edge make those moments one
 * consistent cut with nothing on the way. A rank's own tables are read one after another too, so where there is an
 * earlier reading, the wait and its counts must be the same in both.
 */
final class StuckRanks {

    private static final Set<String> STEPS_AT_REST = Set.of("unmatched", "offered", "held-back");
    private static final long MILLIS_TO_CONNECT = 1000;

    private final WaitGraph graph;
    private final boolean possibly;
    private final boolean alive;
    private final long firstDeath;
    private final Set<Integer> awaitingFrames = new HashSet<>();
    private final Map<Integer, Set<Integer>> moving = new HashMap<>();
    private final NavigableMap<Integer, List<Stall>> stuck = new TreeMap<>();

    private StuckRanks(WaitGraph graph, boolean possibly) {
        this.graph = graph;
        this.possibly = possibly;
        alive = graph.job().isAlive();
        firstDeath = graph.stalls().stream()
                .mapToLong(stall -> stall.waiting().checkedAt())
                .min()
                .orElse(0);
        for (RankView view : graph.ranks()) {
            for (int peer : view.endpoints().keySet()) {
                if (!hasArrived(view.rank(), peer)) awaitingFrames.add(peer);
                if (!hasArrived(peer, view.rank())) awaitingFrames.add(view.rank());
            }
            for (QueueEntry entry : view.queue()) {
                if (STEPS_AT_REST.contains(entry.step()) || view.process().hasClosed()) continue;
                moving.computeIfAbsent(view.rank(), _ -> new HashSet<>()).add(entry.peer());
                awaitingFrames.addAll(List.of(view.rank(), entry.peer()));
            }
        }
    }

    /**
     * The stuck ranks, each with its first wait.
     *
     * @param possibly also takes a rank for blocked if it only polls, or if other threads of it may use its worker
     */
    static NavigableMap<Integer, Stall> of(WaitGraph graph, boolean possibly) {
        StuckRanks search = new StuckRanks(graph, possibly);
        for (RankView view : graph.ranks()) {
            List<Stall> waits = search.waitsOf(view);
            if (!waits.isEmpty() && waits.stream().allMatch(wait -> search.blocks(view, wait)))
                search.stuck.put(view.rank(), waits);
        }
        search.release();
        NavigableMap<Integer, Stall> first = new TreeMap<>();
        search.stuck.forEach((rank, waits) -> first.put(rank, waits.getFirst()));
        return first;
    }

    private List<Stall> waitsOf(RankView view) {
        List<Stall> stalls = view.stalls().stream().filter(Stall::inJob).toList();
        if (!possibly) return stalls.size() == 1 && !view.threadSafe() ? stalls : List.of();
        if (view.polls().isEmpty()) return stalls;
        // A rank may keep a receive posted while it works, so only one that has fallen silent counts.
        boolean silent = graph.earlier()
                .flatMap(earlier -> earlier.rank(view.rank()))
                .filter(before -> before.frames() == view.frames())
                .isPresent();
        return silent ? view.polls() : List.of();
    }

    private boolean blocks(RankView view, Stall stall) {
        if (stall.waiting().timed() || !isPresent(stall) || !isAtRest(view, stall)) return false;
        return graph.earlier()
                .map(earlier -> earlier.rank(view.rank())
                        .filter(before -> isUnchanged(before, view, stall))
                        .isPresent())
                .orElse(true);
    }

    // In a job that has ended, only a wait that had begun before the first rank died says anything about the cause.
    private boolean isPresent(Stall stall) {
        if (!alive) return stall.waiting().since() < firstDeath;
        return stall.process().phase() == Phase.RUNNING;
    }

    private boolean isAtRest(RankView view, Stall stall) {
        QueueEntry entry = stall.entry();
        if (entry != null && !STEPS_AT_REST.contains(entry.step())) return false;
        if (stall.peer().isPresent()) {
            int peer = stall.peer().getAsInt();
            // A wait for a peer that has closed ends by itself, with its last message or with an error.
            return !graph.hasClosed(peer)
                    && hasArrived(peer, view.rank())
                    && hasArrived(view.rank(), peer)
                    && !hasFramesToSend(peer, view.rank())
                    && !hasFramesToSend(view.rank(), peer);
        }
        boolean waitsForRanks = entry != null
                ? entry.peer() == QueueEntry.ANY_SOURCE
                : stall.waiting().request() == 0;
        boolean hasOtherPeers = view.process().endpoints().stream()
                .anyMatch(endpoint -> endpoint.worker() == stall.waiting().worker()
                        && endpoint.peer() >= graph.job().size());
        return waitsForRanks && !hasOtherPeers && !awaitingFrames.contains(view.rank());
    }

    private boolean hasArrived(int from, int to) {
        Optional<RankView> sender = graph.rank(from);
        Optional<RankView> receiver = graph.rank(to);
        if (sender.isEmpty() || receiver.isEmpty() || graph.hasClosed(to)) return true;
        // The last messages of a rank that has closed are on their way until the receiver has seen its end.
        EndpointState way = receiver.get().endpoints().get(from);
        if (graph.hasClosed(from) && way != null && !way.state().equals("open")) return true;
        return sender.get().framesSentTo(to) == receiver.get().framesReceivedFrom(from);
    }

    private boolean hasFramesToSend(int from, int to) {
        return moving.getOrDefault(from, Set.of()).contains(to);
    }

    private static boolean isUnchanged(RankView before, RankView now, Stall stall) {
        Collection<Integer> peers = stall.peer().isPresent()
                ? List.of(stall.peer().getAsInt())
                : now.endpoints().keySet();
        for (int peer : peers) {
            if (before.framesSentTo(peer) != now.framesSentTo(peer)
                    || before.framesReceivedFrom(peer) != now.framesReceivedFrom(peer)) return false;
        }
        // A frame is counted before it is handled, so the thread must be seen to have gone on since.
        boolean tookOtherFrames = now.framesReceived() > before.framesReceived();
        Wait wait = stall.waiting();
        List<Stall> earlier = stall.polled() ? before.polls() : before.stalls();
        return earlier.stream()
                .map(Stall::waiting)
                .anyMatch(old -> old.request() == wait.request()
                        && old.since() == wait.since()
                        && (tookOtherFrames || old.checkedAt() < wait.checkedAt()));
    }

    private void release() {
        Deque<Integer> free = new ArrayDeque<>();
        for (int rank = 0; rank < graph.job().size(); rank++) {
            boolean seenClosed = graph.hasClosed(rank) && graph.rank(rank).isPresent();
            if (!stuck.containsKey(rank) && !seenClosed) free.add(rank);
        }
        // Waits that any of several ranks can end are kept by that set, so that each set is looked at once per rank.
        Map<BitSet, List<Integer>> open = new HashMap<>();
        Map<Integer, List<Integer>> waitersByPeer = new HashMap<>();
        for (Stall stall : stuck.values().stream().flatMap(List::stream).toList()) {
            stall.peer()
                    .ifPresent(peer -> waitersByPeer
                            .computeIfAbsent(peer, _ -> new ArrayList<>())
                            .add(stall.rank()));
            BitSet releasers = withoutEnded(releasers(stall), stall);
            if (!releasers.isEmpty())
                open.computeIfAbsent(releasers, _ -> new ArrayList<>()).add(stall.rank());
        }
        while (!free.isEmpty()) {
            int rank = free.remove();
            List<Integer> released = new ArrayList<>(waitersByPeer.getOrDefault(rank, List.of()));
            open.entrySet().removeIf(set -> set.getKey().get(rank) && released.addAll(set.getValue()));
            for (int waiter : released) {
                if (stuck.remove(waiter) != null) free.add(waiter);
            }
        }
    }

    // Any rank's active message can make a handler send what a wait is for.
    private BitSet releasers(Stall stall) {
        BitSet ranks = new BitSet();
        boolean runsHandlers = runsHandlers(stall.rank());
        if (stall.peer().isPresent() && !runsHandlers) return ranks;
        ranks.set(0, graph.job().size());
        QueueEntry entry = stall.entry();
        if (entry == null || runsHandlers) return ranks;
        return graph.rank(stall.rank()).orElseThrow().groups().stream()
                .filter(group -> group.context() == entry.context())
                .findFirst()
                .flatMap(GroupState::jobRanks)
                .orElse(ranks);
    }

    // A rank that has left no file has no counts to compare, so its frames may come until the waiter has seen its end.
    private BitSet withoutEnded(BitSet releasers, Stall stall) {
        if (releasers.isEmpty()) return releasers;
        Map<Integer, EndpointState> endpoints =
                graph.rank(stall.rank()).orElseThrow().endpoints();
        endpoints.forEach((peer, endpoint) -> {
            if (peer >= 0 && graph.rank(peer).isEmpty() && !endpoint.state().equals("open")) releasers.clear(peer);
        });
        // Had it ever connected, a waiter on the same host would have found that by now.
        graph.endedAt().forEach((peer, at) -> {
            if (!endpoints.containsKey(peer) && stall.waiting().checkedAt() - at >= MILLIS_TO_CONNECT)
                releasers.clear(peer);
        });
        return releasers;
    }

    private boolean runsHandlers(int rank) {
        return graph.rank(rank).orElseThrow().endpoints().values().stream()
                .flatMap(endpoint -> endpoint.routes().stream())
                .anyMatch(route -> route.service().equals("active-message")
                        && route.traffic().messagesReceived() > 0);
    }
}
