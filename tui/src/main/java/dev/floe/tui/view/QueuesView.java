package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.List;

/** Pending requests and unexpected messages. */
final class QueuesView extends RankRowsView<QueueEntry> {
    private static final long OLD_MILLIS = 1000;

    QueuesView(Navigation place) {
        super(place, "Queues", ProcessState::queues, entry -> List.of(entry.worker(), entry.kind(), entry.id()));
    }

    @Override
    void addColumns(Columns<RankRow<QueueEntry>> columns) {
        columns.id("RANK", RankRow::rank, "-");
        columns.line("KIND", row -> Line.of(row.item().kind(), style(row)));
        columns.id("PEER", row -> row.item().peer(), "any");
        columns.text("TAG", row -> row.item().tagLabel());
        columns.number("SIZE", row -> row.item().bytes(), Formats::bytes);
        columns.text("STEP", row -> row.item().step()).from(100);
        columns.number("AGE", QueuesView::age, Formats::millis);
        columns.text(
                "AWAITED AT",
                row -> Formats.withShortSites(
                        row.process().waitFor(row.item()).map(Wait::site).orElse("")));
    }

    private static long age(RankRow<QueueEntry> row) {
        return row.process().age(row.item().since());
    }

    private static TextStyle style(RankRow<QueueEntry> row) {
        if (age(row) < OLD_MILLIS) return TextStyle.PLAIN;
        return row.item().isUnexpected() ? TextStyle.WARNING : TextStyle.ACCENT;
    }

    @Override
    String nothing() {
        return "No request is pending, and no message waits to be received.";
    }

    @Override
    String name(RankRow<QueueEntry> row) {
        String what = row.item().isWholeCollective()
                ? "Collective"
                : row.item().isPosted() ? "Receive" : row.item().isSending() ? "Send" : "Unexpected message";
        return what + " of rank " + row.rank();
    }

    @Override
    void detail(RankRow<QueueEntry> row, TextPane pane) {
        QueueEntry entry = row.item();
        String size = entry.bytes() < 0 ? "of unknown size" : Text.bytes(entry.bytes());
        String peer = (entry.isSending() ? " to " : " from ") + entry.peerLabel();
        if (entry.isWholeCollective()) pane.fact("collective", entry.tagLabel() + ", " + size);
        else pane.fact("message", size + peer + ", tag " + entry.tagLabel());
        pane.fact("step", entry.step() + ", queued for " + Formats.millis((double) age(row)));
        row.process().waitFor(row.item()).ifPresent(wait -> {
            pane.fact("awaited by", "thread " + wait.thread() + ", in " + wait.call());
            pane.fact("at", wait.site());
        });
        if (!entry.origin().call().isEmpty())
            pane.fact("started by", entry.origin().describe());
        if (row.process().isNative())
            row.process().groupOf(entry).ifPresent(group -> pane.fact("on", group.describe()));
        else pane.fact("service", entry.service() + ", context " + entry.context() + ", worker " + entry.worker());
        for (Finding finding : place.watched().diagnosis().findings()) {
            if (finding.ranks().contains(row.rank())) pane.fact("finding", finding.summary());
        }
    }
}
