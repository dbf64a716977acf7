package dev.floe.probes.model;

import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.state.RowImage;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one rank has sent to another in one bucket, and the other has not finished receiving. */
final class Envelopes {
    /** What a receive goes by. Messages that are alike in it arrive in order. */
    record Envelope(int source, long context, long tag) {
        boolean matches(QueueEntry receive) {
            return receive.context() == context && receive.acceptsSource(source) && receive.acceptsTag(tag);
        }

        long hash() {
            return EnvelopeSchema.hash(context, tag);
        }
    }

    private Envelopes() {}

    static boolean allReceived(RowImage sender, RowImage receiver) {
        return sender.number(EnvelopeSchema.SENT) == receiver.number(EnvelopeSchema.RECEIVED)
                && sender.number(EnvelopeSchema.SENT_HASHES) == receiver.number(EnvelopeSchema.RECEIVED_HASHES);
    }

    /**
     * Finds which messages are on the way, and how many of each. It tries the latest pending sends, together with any
     * number of completed sends that are all alike, and accepts only what gives the very sum of hashes.
     *
     * @param pending the sender's pending sends in this bucket, the oldest first
     * @param contexts those in which the sender may have sent
     * @return empty if the sums are not explained
     */
    static Optional<Map<Envelope, Long>> decode(
            int source, RowImage sender, RowImage receiver, List<QueueEntry> pending, Collection<Long> contexts) {
        long count = sender.number(EnvelopeSchema.SENT) - receiver.number(EnvelopeSchema.RECEIVED);
        long tags = sender.number(EnvelopeSchema.SENT_TAGS) - receiver.number(EnvelopeSchema.RECEIVED_TAGS);
        long hashes = sender.number(EnvelopeSchema.SENT_HASHES) - receiver.number(EnvelopeSchema.RECEIVED_HASHES);
        Map<Envelope, Long> found = new LinkedHashMap<>();
        for (int next = pending.size() - 1; count > 0; next--) {
            for (long context : tags % count == 0 ? contexts : List.<Long>of()) {
                Envelope rest = new Envelope(source, context, tags / count);
                if (count * rest.hash() != hashes) continue;
                found.merge(rest, count, Long::sum);
                return Optional.of(found);
            }
            if (next < 0) break;
            Envelope latest = new Envelope(
                    source, pending.get(next).context(), pending.get(next).tag());
            found.merge(latest, 1L, Long::sum);
            count--;
            tags -= latest.tag();
            hashes -= latest.hash();
        }
        return Optional.empty();
    }
}
