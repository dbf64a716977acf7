package dev.floe.probes.model;

import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.state.RowImage;

/**
 * An error that a process lived through, with its repeats.
 *
 * @param peer a rank or endpoint, or -1
 * @param report the fault handler's report; empty unless this is a fault
 */
public record ErrorState(String kind, int peer, long count, long firstAt, long lastAt, String message, String report) {
    static ErrorState of(RowImage row) {
        return new ErrorState(
                row.text(ErrorSchema.KIND),
                row.integer(ErrorSchema.PEER),
                row.number(ErrorSchema.COUNT),
                row.number(ErrorSchema.FIRST_AT),
                row.number(ErrorSchema.LAST_AT),
                row.text(ErrorSchema.MESSAGE),
                "");
    }

    static ErrorState of(FaultState fault) {
        return new ErrorState(
                "fault (" + fault.kind() + ")", -1, 1, fault.at(), fault.at(), fault.cause(), fault.report());
    }

    public boolean isFault() {
        return !report.isEmpty();
    }
}
