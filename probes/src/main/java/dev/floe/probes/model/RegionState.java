package dev.floe.probes.model;

import dev.floe.engine.state.RowImage;

/** A registered range of memory in a cache. */
public record RegionState(String cache, String name, long address, long length, long references, String access) {
    static RegionState of(RowImage row) {
        return new RegionState(
                row.text("cache"),
                row.text("name"),
                row.number("address"),
                row.number("length"),
                row.number("references"),
                String.valueOf(row.values().getOrDefault("access", "")));
    }
}
