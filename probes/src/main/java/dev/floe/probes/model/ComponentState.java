package dev.floe.probes.model;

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
                row.text("framework"),
                row.text("name"),
                row.text("state"),
                row.number("priority"),
                row.number("open"),
                row.text("reason"),
                row.text("closedBy"));
    }
}
