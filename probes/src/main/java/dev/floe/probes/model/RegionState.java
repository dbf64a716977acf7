package dev.floe.probes.model;

import dev.floe.engine.schema.RegionSchema;
import dev.floe.engine.state.RowImage;

/** A registered range of memory in a cache. */
public record RegionState(
        String cache, String name, long address, long length, long references, String access, String site) {
    static RegionState of(RowImage row) {
        return new RegionState(
                row.text(RegionSchema.CACHE),
                row.text(RegionSchema.NAME),
                row.number(RegionSchema.ADDRESS),
                row.number(RegionSchema.LENGTH),
                row.number(RegionSchema.REFERENCES),
                String.valueOf(row.values().getOrDefault("access", "")),
                row.text(RegionSchema.SITE));
    }
}
