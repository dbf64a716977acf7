package dev.floe.probes.model;

import dev.floe.engine.state.RowImage;

/** A registration cache. */
public record CacheState(
        String name,
        long hits,
        long misses,
        long evictions,
        long invalidations,
        long regions,
        long bytes,
        long maxRegions,
        long maxBytes) {
    static CacheState of(RowImage row) {
        return new CacheState(
                row.text("name"),
                row.number("hits"),
                row.number("misses"),
                row.number("evictions"),
                row.number("invalidations"),
                row.number("regions"),
                row.number("bytes"),
                row.number("maxRegions"),
                row.number("maxBytes"));
    }

    public long lookups() {
        return hits + misses;
    }

    /** From 0 to 1; 0 before the first lookup. */
    public double hitRate() {
        return lookups() == 0 ? 0 : (double) hits / lookups();
    }
}
