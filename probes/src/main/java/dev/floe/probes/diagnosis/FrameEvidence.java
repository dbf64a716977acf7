package dev.floe.probes.diagnosis;

import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The engine's evidence: counts of frames.
 *
 * <p>Ranks are read at different moments. Equal frame counts at both ends of every edge make those moments one
 * consistent cut with nothing on the way. A rank's own tables are read one after another too, so where there is an
 * earlier reading, the wait and its counts must be the same in both.
 *
 * <p>A waiting thread also runs handlers and callbacks, and any of them may send what the wait is for. So a rank that has
 * some can be released by every rank, and one that outsiders can reach is never proved to be stuck.
 */
final class FrameEvidence implements Evidence {
    private static final Set<String> STEPS_AT_REST = Set.of("unmatched", "offered", "held-back");
    private static final long MILLIS_TO_CONNECT = 1000;

    private final WaitGraph graph;
    private final boolean possibly;
    private final Set<Integer> awaitingFrames = new HashSet<>();
    private final Map<Integer, Set<Integer>> moving = new HashMap<>();

    private final Map<Integer, RankFacts> facts = new HashMap<>();

    /**
     * What holds for all the waits of a rank, which has one for each request if it polls.
     *
     * @param mayReactNow whether a handler or a callback has had cause to run, or is about to
     */
    private record RankFacts(
            boolean reacts,
            boolean mayReactNow,
            boolean hasOtherPeers,
            boolean tookFrames,
            List<Integer> collectivePeers,
            Map<Long, List<Wait>> earlierWaits) {}

    FrameEvidence(WaitGraph graph, Certainty certainty) {
        this.graph = graph;
        possibly = certainty == Certainty.POSSIBLE;
        for (RankView view : graph.ranks()) {
            if (view.process().isNative()) continue;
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

    @Override
    public boolean covers(RankView view) {
        return view.countsFrames();
    }

    @Override
    public List<Stall> holding(RankView view) {
        List<Stall> stalls = view.stalls().stream().filter(Stall::inJob).toList();
        if (view.process()
                .jobWorker()
                .filter(worker -> worker.runsUserCode() || worker.hasDeadlines())
                .isPresent()) return List.of();
        if (!possibly) return stalls.size() == 1 && !view.threadSafe() && !mayBeWoken(view) ? stalls : List.of();
        if (view.polls().isEmpty()) return stalls;
        // A rank may keep a receive posted while it works, so only one that has fallen silent counts.
        boolean silent = graph.earlier(view.rank())
                .filter(before -> before.frames() == view.frames())
                .isPresent();
        return silent ? view.polls() : List.of();
    }

    /** Whether something that is not counted here can make the rank act. */
    private boolean mayBeWoken(RankView view) {
        if (view.isListening() || (view.reacts() && view.connections().anyMatch(EndpointState::isOpen))) return true;
        // One reading does not show that requests which it leaves out stand still.
        return graph.earlier().isEmpty() && view.hasFullQueues();
    }

    @Override
    public List<Need> needs(RankView view, Stall stall) {
        if (factsOf(view).mayReactNow) return List.of();
        boolean unchanged = graph.earlier().isEmpty()
                || graph.earlier(view.rank())
                        .filter(before -> isUnchanged(before, view, stall))
                        .isPresent();
        if (!unchanged || !isAtRest(view, stall)) return List.of();
        BitSet releasers = withoutEnded(releasers(view, stall), stall);
        stall.peer().ifPresent(releasers::set);
        // A non-blocking collective goes on during any wait, and may then send what a peer lacks.
        factsOf(view).collectivePeers.forEach(releasers::set);
        return List.of(Need.anyOf(releasers));
    }

    private RankFacts factsOf(RankView view) {
        return facts.computeIfAbsent(view.rank(), rank -> {
            Optional<RankView> before = graph.earlier(rank);
            boolean reacts = view.reacts();
            boolean hasMoved = reacts
                    && before.filter(old ->
                                    old.process().progress() != view.process().progress())
                            .isPresent();
            return new RankFacts(
                    reacts,
                    hasMoved || (reacts && (awaitingFrames.contains(rank) || awaitsAnEnd(view))),
                    view.isListening() || view.connections().anyMatch(EndpointState::isOpen),
                    before.filter(old -> view.framesReceived() > old.framesReceived())
                            .isPresent(),
                    view.queue().stream()
                            .filter(entry -> reacts && entry.isCollective() && !entry.isUnexpected())
                            .map(QueueEntry::peer)
                            .filter(peer -> peer >= 0 && peer < graph.job().size())
                            .toList(),
                    before.stream()
                            .flatMap(old -> Stream.concat(old.stalls().stream(), old.polls().stream()))
                            .map(Stall::waiting)
                            .collect(Collectors.groupingBy(Wait::id)));
        });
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
        boolean waitsForRanks =
                entry != null ? entry.peer() == QueueEntry.ANY_SOURCE : stall.isForAny() && !awaitsAnEnd(view);
        return waitsForRanks && !factsOf(view).hasOtherPeers && !awaitingFrames.contains(view.rank());
    }

    /** Whether a request may be about to hear that a peer has closed. */
    private boolean awaitsAnEnd(RankView view) {
        return view.queue().stream().anyMatch(entry -> !entry.isUnexpected() && graph.hasClosed(entry.peer()))
                || view.endpoints().values().stream()
                        .anyMatch(endpoint -> endpoint.isOpen() && graph.hasClosed(endpoint.peer()));
    }

    private boolean hasArrived(int from, int to) {
        Optional<RankView> sender = graph.rank(from);
        Optional<RankView> receiver = graph.rank(to);
        if (sender.isEmpty() || receiver.isEmpty() || graph.hasClosed(to)) return true;
        // The last messages of a rank that has closed are on their way until the receiver has seen its end.
        EndpointState way = receiver.get().endpoints().get(from);
        if (graph.hasClosed(from) && way != null && !way.isOpen()) return true;
        return sender.get().countsFrames()
                && receiver.get().countsFrames()
                && sender.get().framesSentTo(to) == receiver.get().framesReceivedFrom(from);
    }

    private boolean hasFramesToSend(int from, int to) {
        return moving.getOrDefault(from, Set.of()).contains(to);
    }

    private boolean isUnchanged(RankView before, RankView now, Stall stall) {
        Collection<Integer> peers = stall.peer().isPresent()
                ? List.of(stall.peer().getAsInt())
                : now.endpoints().keySet();
        for (int peer : peers) {
            if (before.framesSentTo(peer) != now.framesSentTo(peer)
                    || before.framesReceivedFrom(peer) != now.framesReceivedFrom(peer)) return false;
        }
        // A frame may be counted before it is handled, so the thread must be seen to have gone on since.
        Wait wait = stall.waiting();
        RankFacts known = factsOf(now);
        return known.earlierWaits.getOrDefault(wait.id(), List.of()).stream()
                .anyMatch(old -> old.mode() == wait.mode()
                        && old.since() == wait.since()
                        && (known.tookFrames || old.checkedAt() < wait.checkedAt()));
    }

    private BitSet releasers(RankView view, Stall stall) {
        BitSet ranks = new BitSet();
        boolean reacts = factsOf(view).reacts && !possibly;
        if (stall.peer().isPresent() && !reacts) return ranks;
        ranks.set(0, graph.job().size());
        QueueEntry entry = stall.entry();
        if (entry == null || reacts) return ranks;
        return view.groups().stream()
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
            if (peer >= 0 && graph.rank(peer).isEmpty() && !endpoint.isOpen()) releasers.clear(peer);
        });
        // Had it ever connected, a waiter on the same host would have found that by now.
        graph.endedAt().forEach((peer, at) -> {
            if (!endpoints.containsKey(peer) && stall.waiting().checkedAt() - at >= MILLIS_TO_CONNECT)
                releasers.clear(peer);
        });
        return releasers;
    }
}
