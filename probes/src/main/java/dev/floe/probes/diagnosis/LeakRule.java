package dev.floe.probes.diagnosis;

import dev.floe.probes.model.Leak;
import java.util.ArrayList;
import java.util.List;

/** Watched ranks that have closed a pool of UCX with objects in use. */
final class LeakRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Integer> ranks = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (RankView view : graph.ranks()) {
            if (!view.process().hasLeaked()) continue;
            ranks.add(view.rank());
            Leak.allOf(view.process()).forEach(leak -> evidence.add("rank " + view.rank() + ": " + leak.describe()));
        }
        if (ranks.isEmpty()) return List.of();
        return List.of(
                new Finding(
                        "pool-leak",
                        Verdict.HEALTHY,
                        ranks,
                        Phrases.ranks(ranks, "has", "have") + " not returned all objects to UCX's pools",
                        evidence,
                        "Complete or free every request, and free every window, before the end. 'floe clean' removes what the job left."));
    }
}
