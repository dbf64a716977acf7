package dev.floe.probes.diagnosis;

import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.StartedCollective;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Who waits for whom in one reading of a job: what every rule is given. */
final class WaitGraph {
    private final JobState job;
    private final @Nullable WaitGraph earlier;
    private final Map<Integer, RankView> ranks = new LinkedHashMap<>();
    private final List<Stall> stalls = new ArrayList<>();
    private final Map<Integer, List<Stall>> stallsByPeer = new HashMap<>();
    private final Map<Integer, Long> endedAt;
    private final Set<Integer> closed = new HashSet<>();
    private final Map<Group.Key, Group> groups = new LinkedHashMap<>();
    private final Map<Certainty, NavigableMap<Integer, Stall>> stuck = new EnumMap<>(Certainty.class);
    private @Nullable Connections connections;
    private final boolean alive;
    private final long firstDeath;

    WaitGraph(JobState job, @Nullable WaitGraph earlier) {
        this.job = job;
        this.earlier = earlier;
        LongPredicate contexts = job.isNative() ? contextsInUse(job)::contains : _ -> true;
        job.processes().parallelStream()
                .map(process -> RankView.of(process, contexts))
                .toList()
                .forEach(this::add);
        endedAt = job.endedRanks();
        closed.addAll(endedAt.keySet());
        alive = job.isAlive();
        firstDeath = stalls.stream()
                .mapToLong(stall -> stall.waiting().checkedAt())
                .min()
                .orElse(0);
    }

    // Nothing can be said of the other communicators, and a large job has a hundred thousand rows of them.
    private static Set<Long> contextsInUse(JobState job) {
        Set<Long> contexts = ConcurrentHashMap.newKeySet();
        job.processes().parallelStream().forEach(process -> {
            for (QueueEntry entry : process.queues()) contexts.add(entry.context());
            for (StartedCollective started : process.collectives()) contexts.add(started.context());
        });
        return contexts;
    }

    private void add(RankView view) {
        ranks.put(view.rank(), view);
        if (view.process().hasClosed()) closed.add(view.rank());
        view.endpoints().forEach((peer, endpoint) -> {
            if (endpoint.state().equals("peer-closed") && job.rank(peer).isEmpty()) closed.add(peer);
        });
        for (Stall stall : view.stalls()) {
            stalls.add(stall);
            for (int peer : stall.peers())
                stallsByPeer.computeIfAbsent(peer, _ -> new ArrayList<>()).add(stall);
        }
        for (GroupState state : view.groups())
            groups.computeIfAbsent(Group.Key.of(state), _ -> new Group()).add(view, state);
    }

    JobState job() {
        return job;
    }

    /** Lets the rules see the other ends of the job's connections, where those lie in other jobs. */
    WaitGraph among(Connections known) {
        connections = known;
        return this;
    }

    Connections connections() {
        if (connections == null) connections = new Connections(job.processes());
        return connections;
    }

    /** The reading before this one, unless there is only one, as in a snapshot. */
    Optional<WaitGraph> earlier() {
        return Optional.ofNullable(earlier);
    }

    /** A rank in that reading. */
    Optional<RankView> earlier(int rank) {
        return earlier == null ? Optional.empty() : earlier.rank(rank);
    }

    Collection<RankView> ranks() {
        return ranks.values();
    }

    Optional<RankView> rank(int rank) {
        return Optional.ofNullable(ranks.get(rank));
    }

    List<Stall> stalls() {
        return stalls;
    }

    /** The ranks that nobody can release, each with its first wait. */
    NavigableMap<Integer, Stall> stuck(Certainty certainty) {
        return stuck.computeIfAbsent(certainty, _ -> StuckRanks.of(this, certainty));
    }

    /** The ranks that are deadlocked beyond doubt. */
    NavigableMap<Integer, Stall> deadlocked() {
        NavigableMap<Integer, Stall> both = new TreeMap<>(stuck(Certainty.PROVED));
        if (isNative() && both.size() < ranks.size()) both.putAll(stuck(Certainty.OBSERVED));
        return both;
    }

    boolean isNative() {
        return job.isNative();
    }

    boolean isAlive() {
        return alive;
    }

    /** In a job that has ended, when the first of its waiting ranks last ran. */
    long firstDeath() {
        return firstDeath;
    }

    Collection<Group> groups() {
        return groups.values();
    }

    /** A rank's group of this context. */
    Optional<Group> group(RankView view, long context) {
        return view.groups().stream()
                .filter(state -> state.context() == context)
                .findFirst()
                .map(state -> groups.get(Group.Key.of(state)));
    }

    /** The waits that name this rank. */
    List<Stall> stallsOn(int rank) {
        return stallsByPeer.getOrDefault(rank, List.of());
    }

    /** See {@link JobState#endedRanks}. */
    Map<Integer, Long> endedAt() {
        return endedAt;
    }

    boolean isIn(int rank, Phase phase) {
        return rank(rank).filter(view -> view.process().phase() == phase).isPresent();
    }

    /** Whether a rank is seen to be past its last message, so that it can release nobody. */
    boolean hasLeft(int rank) {
        return rank(rank).filter(view -> hasClosed(rank) || view.isFinalizing()).isPresent();
    }

    /** Whether a rank has closed the job, by its own word, a peer's or its launcher's. */
    boolean hasClosed(int rank) {
        return closed.contains(rank);
    }
}
