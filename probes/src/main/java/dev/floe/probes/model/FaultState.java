package dev.floe.probes.model;

import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.state.RowImage;

/**
 * A fault that went to a process's fault handler.
 *
 * @param frame where it happened
 * @param report the handler's whole report
 */
public record FaultState(String kind, long at, String thread, String cause, String frame, String report) {
    static FaultState of(RowImage row) {
        return new FaultState(
                row.text(FaultSchema.KIND),
                row.number(FaultSchema.AT),
                row.text(FaultSchema.THREAD),
                row.text(FaultSchema.CAUSE),
                row.text(FaultSchema.FRAME),
                row.text(FaultSchema.REPORT));
    }

    /** The first line of the cause, and the place. */
    public String headline() {
        String line = cause.lines().findFirst().orElse(kind);
        return frame.isEmpty() ? line : line.replaceFirst("\\.$", "") + ", at " + frame;
    }
}
