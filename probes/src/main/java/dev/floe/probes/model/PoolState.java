package dev.floe.probes.model;

import dev.floe.engine.state.RowImage;

/**
 * A memory pool, counted in elements.
 *
 * @param capacity how many it has made so far
 * @param limit how many it may make
 * @param exhausted how often it had none to give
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
        long exhausted) {
    static PoolState of(RowImage row) {
        return new PoolState(
                row.text("name"),
                row.text("owner"),
                row.number("elementBytes"),
                row.number("inUse"),
                row.number("capacity"),
                row.number("peak"),
                row.number("limit"),
                row.number("chunks"),
                row.number("exhausted"));
    }

    /** The part of its capacity that is in use, from 0 to 1. */
    public double share() {
        return (double) inUse / Math.max(1, capacity);
    }

    public double peakShare() {
        return (double) peak / Math.max(1, capacity);
    }

    public boolean isAtLimit() {
        return limit > 0 && inUse >= limit;
    }
}
