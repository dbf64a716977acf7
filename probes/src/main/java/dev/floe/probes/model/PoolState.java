package dev.floe.probes.model;

import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.state.RowImage;

/**
 * A memory pool, counted in elements. A number that is not known is -1.
 *
 * @param capacity how many it has made so far
 * @param limit how many it may make
 * @param exhausted how often it had none to give
 * @param leaked how many were still in use when it was closed
 */
public record PoolState(
        String name,
        String owner,
        long elementBytes,
        long inUse,
        long capacity,
        long peak,
        long limit,
        long chunks,
        long exhausted,
        long leaked) {
    static PoolState of(RowImage row) {
        return new PoolState(
                row.text(PoolSchema.NAME),
                row.text(PoolSchema.OWNER),
                row.number(PoolSchema.ELEMENT_BYTES),
                row.number(PoolSchema.IN_USE),
                row.number(PoolSchema.CAPACITY),
                row.number(PoolSchema.PEAK),
                row.number(PoolSchema.LIMIT),
                row.number(PoolSchema.CHUNKS),
                row.known(PoolSchema.EXHAUSTED).orElse(-1),
                row.number(PoolSchema.LEAKED));
    }

    /** The part of its capacity that is in use, from 0 to 1. */
    public double share() {
        return (double) Math.max(0, inUse) / Math.max(1, capacity);
    }

    public double peakShare() {
        return (double) Math.max(0, peak) / Math.max(1, capacity);
    }

    public boolean isAtLimit() {
        return limit > 0 && inUse >= limit;
    }
}
