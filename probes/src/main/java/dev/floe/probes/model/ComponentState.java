package dev.floe.probes.model;

import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.state.RowImage;

/**
 * A component of a framework, and what became of it.
 *
 * @param open how many instances are open
 */
public record ComponentState(
        String framework, String name, String state, long priority, long open, String reason, String closedBy) {
    static ComponentState of(RowImage row) {
        return new ComponentState(
                row.text(ComponentSchema.FRAMEWORK),
                row.text(ComponentSchema.NAME),
                row.text(ComponentSchema.STATE),
                row.number(ComponentSchema.PRIORITY),
                row.number(ComponentSchema.OPEN),
                row.text(ComponentSchema.REASON),
                row.text(ComponentSchema.CLOSED_BY));
    }
}
