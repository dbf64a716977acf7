package dev.floe.probes.diagnosis;

import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

    WaitGraph(JobState job, @Nullable WaitGraph earlier) {
        this.job = job;
        this.earlier = earlier;
        for (ProcessState process : job.processes()) add(RankView.of(process));
        endedAt = job.endedRanks();
        closed.addAll(endedAt.keySet());
    }

    private void add(RankView view) {
        ranks.put(view.rank(), view);
        if (view.process().hasClosed()) closed.add(view.rank());
        view.endpoints().forEach((peer, endpoint) -> {
            if (endpoint.state().equals("peer-closed") && job.rank(peer).isEmpty()) closed.add(peer);
        });
        for (Stall stall : view.stalls()) {
            stalls.add(stall);
            stall.peer()
                    .ifPresent(peer -> stallsByPeer
                            .computeIfAbsent(peer, _ -> new ArrayList<>())
                            .add(stall));
        }
    }

    JobState job() {
        return job;
    }

    /** The reading before this one, unless there is only one, as in a snapshot. */
    Optional<WaitGraph> earlier() {
        return Optional.ofNullable(earlier);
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

    /** Whether a rank has left the job, by its own word, a peer's or its launcher's. */
    boolean hasClosed(int rank) {
        return closed.contains(rank);
    }
}
