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

    /** Enough to find any two that are missing among 90 receives of one bucket. */
    private static final int MAX_TRIES = 10_000;

    private final int source;
    private final Collection<Long> contexts;
    private final Map<Envelope, Long> found = new LinkedHashMap<>();
    // What is found does not yet explain so much of the sums.
    private long count;
    private long tags;
    private long hashes;
    private int triesLeft = MAX_TRIES;

    private Envelopes(int source, RowImage sender, RowImage receiver, Collection<Long> contexts) {
        this.source = source;
        this.contexts = contexts;
        count = sender.number(EnvelopeSchema.SENT) - receiver.number(EnvelopeSchema.RECEIVED);
        tags = sender.number(EnvelopeSchema.SENT_TAGS) - receiver.number(EnvelopeSchema.RECEIVED_TAGS);
        hashes = sender.number(EnvelopeSchema.SENT_HASHES) - receiver.number(EnvelopeSchema.RECEIVED_HASHES);
    }

    static boolean allReceived(RowImage sender, RowImage receiver) {
        return sender.number(EnvelopeSchema.SENT) == receiver.number(EnvelopeSchema.RECEIVED)
                && sender.number(EnvelopeSchema.SENT_HASHES) == receiver.number(EnvelopeSchema.RECEIVED_HASHES);
    }

    /**
     * Finds which messages are on the way, and how many of each. It tries the latest pending sends, some of what the
     * receiver has asked for, and any number of further messages that are all alike. It accepts only what gives the
     * very sum of hashes.
     *
     * @param pending the sender's pending sends in this bucket, the oldest first
     * @param expected the receiver's pending receives that name this sender and a tag of this bucket
     * @param contexts those in which the sender may have sent
     * @return empty if the sums are not explained
     */
    static Optional<Map<Envelope, Long>> decode(
            int source,
            RowImage sender,
            RowImage receiver,
            List<QueueEntry> pending,
            List<QueueEntry> expected,
            Collection<Long> contexts) {
        for (List<QueueEntry> receives : List.of(List.<QueueEntry>of(), expected)) {
            Envelopes search = new Envelopes(source, sender, receiver, contexts);
            for (int next = pending.size() - 1; search.count > 0; next--) {
                if (search.explainsWithSomeOf(receives)) return Optional.of(search.found);
                if (next < 0) break;
                search.assume(pending.get(next), 1);
            }
            if (expected.isEmpty()) break;
        }
        return Optional.empty();
    }

    // Mostly few of the expected messages have come, or few are missing.
    private boolean explainsWithSomeOf(List<QueueEntry> expected) {
        if (explainsRest()) return true;
        for (int few = 0; few < expected.size() && triesLeft > 0; few++) {
            if (few > 0 && explainsWithAny(few, 1, expected)) return true;
            expected.forEach(receive -> assume(receive, 1));
            if (explainsWithAny(few, -1, expected)) return true;
            expected.forEach(receive -> assume(receive, -1));
        }
        return false;
    }

    private boolean explainsWithAny(int more, int sign, List<QueueEntry> candidates) {
        if (more == 0) return triesLeft-- > 0 && explainsRest();
        for (int i = 0; i <= candidates.size() - more && triesLeft > 0; i++) {
            assume(candidates.get(i), sign);
            if (explainsWithAny(more - 1, sign, candidates.subList(i + 1, candidates.size()))) return true;
            assume(candidates.get(i), -sign);
        }
        return false;
    }

    private boolean explainsRest() {
        if (count <= 0) return count == 0 && tags == 0 && hashes == 0;
        if (tags % count != 0) return false;
        for (long context : contexts) {
            Envelope rest = new Envelope(source, context, tags / count);
            if (count * rest.hash() != hashes) continue;
            assume(rest, count);
            return true;
        }
        return false;
    }

    private void assume(QueueEntry message, long times) {
        assume(new Envelope(source, message.context(), message.tag()), times);
    }

    private void assume(Envelope envelope, long times) {
        found.merge(envelope, times, Long::sum);
        found.remove(envelope, 0L);
        count -= times;
        tags -= times * envelope.tag();
        hashes -= times * envelope.hash();
    }
}
