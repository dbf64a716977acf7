package dev.floe.probes.model;

import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.List;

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
            List<Holding> holdings = Holding.keepsArrivals(pool) ? List.of() : Holding.of(process, pool);
            for (Holding held : holdings)
                leaks.add(new Leak(pool.name(), pool.leaked(), held.count(), new Site(held.what(), held.site())));
            if (holdings.isEmpty()) leaks.add(new Leak(pool.name(), pool.leaked(), 0, Site.UNKNOWN));
        }
        return leaks;
    }

    public String describe() {
        return Text.count(objects, "object") + " not returned to " + pool
                + (open == 0 ? "" : "; " + open + " left open by " + origin.describe());
    }
}
