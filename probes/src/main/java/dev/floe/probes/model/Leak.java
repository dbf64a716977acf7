package dev.floe.probes.model;

import dev.floe.engine.schema.QueueSchema.Operation;
import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A pool of UCX that was closed with objects in use, and one call site that had left open what takes such objects.
 *
 * @param objects of the whole pool
 * @param open how many requests or windows of this site were open; 0 with an unknown site
 */
public record Leak(String pool, long objects, long open, Site origin) {
    public static List<Leak> allOf(ProcessState process) {
        List<Leak> leaks = new ArrayList<>();
        for (PoolState pool : process.pools()) {
            if (pool.leaked() <= 0) continue;
            Map<Site, Long> sites = holders(process, pool.name())
                    .collect(Collectors.groupingBy(site -> site, LinkedHashMap::new, Collectors.counting()));
            sites.forEach((site, open) -> leaks.add(new Leak(pool.name(), pool.leaked(), open, site)));
            if (sites.isEmpty()) leaks.add(new Leak(pool.name(), pool.leaked(), 0, Site.UNKNOWN));
        }
        return leaks;
    }

    private static Stream<Site> holders(ProcessState process, String pool) {
        return switch (pool) {
            case "ucp_requests" ->
                process.queues().stream()
                        .filter(entry -> !entry.isUnexpected() && entry.operation() != Operation.PROBE)
                        .map(QueueEntry::origin);
            case "ucp_rkeys" ->
                process.groups().stream()
                        .filter(group -> !group.freed() && group.origin().call().startsWith("MPI_Win"))
                        .map(GroupState::origin);
            default -> Stream.empty();
        };
    }

    public String describe() {
        return Text.count(objects, "object") + " not returned to " + pool
                + (open == 0 ? "" : "; " + open + " left open by " + origin.describe());
    }
}
