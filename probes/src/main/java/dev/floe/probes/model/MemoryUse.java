package dev.floe.probes.model;

import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.state.RowImage;

/** The off-heap memory that is held for one purpose. */
public record MemoryUse(String name, long bytes, long peak, long blocks) {
    static MemoryUse of(RowImage row) {
        return new MemoryUse(
                row.text(MemorySchema.NAME),
                row.number(MemorySchema.BYTES),
                row.number(MemorySchema.PEAK),
                row.number(MemorySchema.BLOCKS));
    }
}
