package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.PoolState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Pools that have given out all that they may. */
final class PoolRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Integer> ranks = new ArrayList<>();
        Set<String> names = new TreeSet<>();
        List<String> evidence = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            List<PoolState> before =
                    graph.earlier(view.rank()).map(old -> old.process().pools()).orElse(List.of());
            for (PoolState pool : view.process().pools()) {
                boolean stillRefusing =
                        before.stream().anyMatch(old -> isSame(old, pool) && old.exhausted() < pool.exhausted());
                if (!pool.isAtLimit() && !stillRefusing) continue;
                ranks.add(view.rank());
                names.add(pool.name());
                evidence.add("rank " + view.rank() + ": pool " + pool.name() + " of " + pool.owner() + " has "
                        + pool.inUse() + " of " + pool.limit() + " elements in use"
                        + (pool.exhausted() < 0 ? "" : ", and has refused " + Text.count(pool.exhausted(), "request")));
            }
        }
        if (ranks.isEmpty()) return List.of();
        return List.of(
                new Finding(
                        "pool-exhausted",
                        Verdict.HEALTHY,
                        ranks,
                        Phrases.ranks(ranks, "has", "have") + " exhausted the pool " + String.join(", ", names),
                        evidence,
                        "See what holds its elements with 'floe inspect queues', and finish those requests or receive those messages sooner."));
    }

    private static boolean isSame(PoolState one, PoolState other) {
        return one.name().equals(other.name()) && one.owner().equals(other.owner());
    }
}
