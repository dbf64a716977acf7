package dev.floe.probes.debug;

import dev.floe.engine.state.RowImage;

/**
 * A fault of one process.
 *
 * @param kind {@code violation}, {@code uncaught}, {@code thrown}, {@code request}, {@code wait} or {@code native}
 * @param at epoch milliseconds
 * @param frame the failing frame, such as {@code App.main(App.java:12)}
 * @param report the whole report, with its source lines
 */
public record RankFault(String kind, long at, String thread, String cause, String frame, String report) {
    static RankFault of(RowImage row) {
        String cause = row.text("cause");
        String report = row.text("report");
        return new RankFault(
                row.text("kind"),
                row.number("at"),
                row.text("thread"),
                cause,
                row.text("frame"),
                report.isEmpty() ? "Cause: " + cause + "\n" : report);
    }

    public boolean isNative() {
        return kind.equals("native");
    }
}
