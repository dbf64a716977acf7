package dev.floe.probes.model;

import dev.floe.engine.schema.OldRequestSchema;
import dev.floe.engine.schema.OldRequestSchema.Holder;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A request of the engine that has lasted. See {@link OldRequestSchema}.
 *
 * @param done whether it has finished, and only waits for the program to end it
 * @param polled whether the program is known to keep asking for it
 */
public record OldRequest(QueueEntry entry, Holder holder, boolean done, boolean polled) {
    /** Polling that has paused for this long is over. */
    private static final long POLL_PAUSE_MILLIS = 1500;

    static List<OldRequest> allOf(StateImage image, long now) {
        List<OldRequest> requests = new ArrayList<>();
        for (RowImage row : image.table(OldRequestSchema.TABLE).rows()) {
            Holder holder = row.known(OldRequestSchema.HOLDER).orElse(Holder.PROGRAM);
            boolean polled = now - row.number(OldRequestSchema.CHECKED_AT) <= POLL_PAUSE_MILLIS;
            if (holder == Holder.PROBE && !polled) continue;
            QueueEntry entry = QueueEntry.of(row, image).withOrigin(new Site("", row.text(OldRequestSchema.SITE)));
            requests.add(new OldRequest(entry, holder, row.number(OldRequestSchema.DONE) != 0, polled));
        }
        return List.copyOf(requests);
    }

    /** Gives the queues' entries their call sites, and adds the pending requests that they had no room for. */
    static Stream<QueueEntry> addTo(Stream<QueueEntry> queues, List<OldRequest> old) {
        if (old.isEmpty()) return queues;
        Map<List<Long>, QueueEntry> pending = new HashMap<>();
        old.stream()
                .filter(request -> !request.done)
                .forEach(request -> pending.put(key(request.entry), request.entry));
        List<QueueEntry> listed = queues.map(entry -> {
                    QueueEntry known = entry.isUnexpected() ? null : pending.remove(key(entry));
                    return known == null ? entry : entry.withOrigin(known.origin());
                })
                .toList();
        return Stream.concat(listed.stream(), pending.values().stream());
    }

    private static List<Long> key(QueueEntry entry) {
        return List.of((long) entry.worker(), entry.id());
    }
}
