package dev.floe.probes.model;

import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.state.RowImage;

/**
 * A registration cache.
 *
 * @param peakBytes -1 if its process does not note them
 */
public record CacheState(
        String name,
        long hits,
        long misses,
        long evictions,
        long invalidations,
        long regions,
        long bytes,
        long maxRegions,
        long maxBytes,
        long peakBytes) {
    static CacheState of(RowImage row) {
        return new CacheState(
                row.text(CacheSchema.NAME),
                row.number(CacheSchema.HITS),
                row.number(CacheSchema.MISSES),
                row.number(CacheSchema.EVICTIONS),
                row.number(CacheSchema.INVALIDATIONS),
                row.number(CacheSchema.REGIONS),
                row.number(CacheSchema.BYTES),
                row.number(CacheSchema.MAX_REGIONS),
                row.number(CacheSchema.MAX_BYTES),
                row.known(CacheSchema.PEAK_BYTES).orElse(-1));
    }

    public long lookups() {
        return hits + misses;
    }

    /** From 0 to 1; 0 before the first lookup. */
    public double hitRate() {
        return lookups() == 0 ? 0 : (double) hits / lookups();
    }
}
