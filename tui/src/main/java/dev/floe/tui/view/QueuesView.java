package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Ink;
import dev.floe.tui.draw.Line;
import java.util.List;

/** Pending requests and unexpected messages. */
final class QueuesView extends OwnedView<QueueEntry> {
    private static final long OLD_MILLIS = 1000;

    QueuesView(Context context) {
        super(context, ProcessState::queues, entry -> List.of(entry.worker(), entry.kind(), entry.id()));
    }

    @Override
    String title() {
        return "Queues";
    }

    @Override
    List<Column<Owned<QueueEntry>>> columns() {
        return List.of(
                Owned.rankColumn(),
                Column.line("KIND", row -> Line.of(row.item().kind(), ink(row))),
                Column.id("PEER", row -> row.item().peer(), "any"),
                Column.text("TAG", row -> row.item().tagLabel()),
                Column.number("SIZE", row -> row.item().bytes(), bytes -> bytes < 0 ? "?" : Show.bytes(bytes)),
                Column.<Owned<QueueEntry>>text("STEP", row -> row.item().step()).from(100),
                Column.number("AGE", QueuesView::age, Show::millis),
                Column.text(
                        "AWAITED AT",
                        row -> row.process().waitFor(row.item()).map(Wait::site).orElse("")));
    }

    private static long age(Owned<QueueEntry> row) {
        return row.process().age(row.item().since());
    }

    private static Ink ink(Owned<QueueEntry> row) {
        if (age(row) < OLD_MILLIS) return Ink.PLAIN;
        return row.item().isUnexpected() ? Ink.WARNING : Ink.ACCENT;
    }

    @Override
    String nothing() {
        return "No request is pending, and no message waits to be received.";
    }

    @Override
    String name(Owned<QueueEntry> row) {
        String what = row.item().isWholeCollective()
                ? "Collective"
                : row.item().isPosted() ? "Receive" : row.item().isSending() ? "Send" : "Unexpected message";
        return what + " of rank " + row.rank();
    }

    @Override
    List<Line> detail(Owned<QueueEntry> row, int width) {
        QueueEntry entry = row.item();
        String peer = (entry.isSending() ? " to " : " from ") + entry.peerLabel();
        List<Line> lines = Show.fact(
                "message",
                (entry.bytes() < 0 ? "of unknown size" : Text.bytes(entry.bytes())) + peer + ", tag "
                        + entry.tagLabel(),
                width);
        lines.addAll(Show.fact("step", entry.step() + ", queued for " + Show.millis((double) age(row)), width));
        row.process().waitFor(row.item()).ifPresent(wait -> {
            lines.addAll(Show.fact("awaited by", "thread " + wait.thread() + ", in " + wait.call(), width));
            lines.addAll(Show.fact("at", wait.site(), width));
        });
        if (!entry.origin().call().isEmpty())
            lines.addAll(Show.fact("started by", entry.origin().describe(), width));
        if (row.process().isNative())
            row.process().groupOf(entry).ifPresent(group -> lines.addAll(Show.fact("on", group.describe(), width)));
        else
            lines.addAll(Show.fact(
                    "service", entry.service() + ", context " + entry.context() + ", worker " + entry.worker(), width));
        for (Finding finding : context.watched().diagnosis().findings()) {
            if (finding.ranks().contains(row.rank())) lines.addAll(Show.fact("finding", finding.summary(), width));
        }
        return lines;
    }
}
