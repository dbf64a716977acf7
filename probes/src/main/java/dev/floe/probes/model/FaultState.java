package dev.floe.probes.model;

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
                row.text("kind"),
                row.number("at"),
                row.text("thread"),
                row.text("cause"),
                row.text("frame"),
                row.text("report"));
    }

    /** The first line of the cause, and the place. */
    public String headline() {
        String line = cause.lines().findFirst().orElse(kind);
        return frame.isEmpty() ? line : line.replaceFirst("\\.$", "") + ", at " + frame;
    }
}
