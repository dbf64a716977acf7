package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.CacheState;
import java.util.ArrayList;
import java.util.List;

/** Registration caches that evict what they will need again. */
final class CacheRule implements Rule {
    private static final long FEWEST_EVICTIONS = 32;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Integer> ranks = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            List<CacheState> before = graph.earlier(view.rank())
                    .map(old -> old.process().caches())
                    .orElse(List.of());
            for (CacheState cache : view.process().caches()) {
                boolean lately = before.stream()
                        .anyMatch(old -> old.name().equals(cache.name())
                                && thrashes(cache.evictions() - old.evictions(), cache.lookups() - old.lookups()));
                if (!lately && !thrashes(cache.evictions(), cache.lookups())) continue;
                ranks.add(view.rank());
                evidence.add("rank " + view.rank() + ": cache " + cache.name() + " evicted "
                        + Text.count(cache.evictions(), "region") + " in "
                        + Text.count(cache.lookups(), "lookup") + " (" + Math.round(100 * cache.hitRate())
                        + "% hits); it holds "
                        + Text.count(cache.regions(), "region") + " of " + Text.bytes(cache.bytes()) + " in all");
            }
        }
        if (ranks.isEmpty()) return List.of();
        return List.of(new Finding(
                "cache-thrash",
                Verdict.HEALTHY,
                ranks,
                "the registration cache of " + Text.ranks(ranks) + " thrashes",
                evidence,
                "Reuse fewer buffers, or raise "
                        + (graph.isNative()
                                ? "UCX_RCACHE_MAX_REGIONS and UCX_RCACHE_MAX_SIZE."
                                : "memory_cache_max_regions and memory_cache_max_bytes.")));
    }

    private static boolean thrashes(long evictions, long lookups) {
        return evictions >= FEWEST_EVICTIONS && evictions >= lookups / 2;
    }
}
