package dev.floe.probes.model;

import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.QueueSchema.Operation;
import dev.floe.probes.model.Envelopes.Envelope;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The messages on their way to one rank, which it deals to that rank's pending receives by MPI's rules. */
final class InFlightMessages {
    /** The messages of one envelope. */
    private static final class Pile {
        final Envelope envelope;
        long left;
        /** Whether a receive may have taken some of them, or may have taken another message instead. */
        boolean doubtful;

        Pile(Envelope envelope, long left) {
            this.envelope = envelope;
            this.left = left;
        }
    }

    private final Map<Envelope, Pile> piles = new LinkedHashMap<>();
    /** By source, a bit for each bucket whose messages could not be told. */
    private final Map<Integer, Integer> unreadBuckets = new HashMap<>();

    private final Map<Long, String> steps = new HashMap<>();

    void add(Envelope envelope, long count) {
        piles.put(envelope, new Pile(envelope, count));
    }

    void addUnread(int source, int bucket) {
        unreadBuckets.merge(source, 1 << bucket, (a, b) -> a | b);
    }

    /**
     * Matches receives, which must come in the order in which they were posted.
     *
     * @param uncounted the ranks whose sends are not known
     */
    void match(List<QueueEntry> receives, BitSet uncounted) {
        for (int first = 0, end; first < receives.size(); first = end) {
            QueueEntry receive = receives.get(first);
            end = first + 1;
            while (end < receives.size() && isAlike(receive, receives.get(end))) end++;
            long matched = take(receive, end - first, uncounted);
            for (int i = first; i < end; i++) {
                steps.put(
                        receives.get(i).id(),
                        matched < 0
                                ? QueueEntry.UNKNOWN
                                : i - first < matched ? QueueEntry.TRANSFERRING : QueueEntry.UNMATCHED);
            }
        }
    }

    private static boolean isAlike(QueueEntry a, QueueEntry b) {
        return a.operation() == Operation.RECEIVE
                && b.operation() == Operation.RECEIVE
                && a.context() == b.context()
                && a.peer() == b.peer()
                && a.tag() == b.tag()
                && a.mask() == b.mask();
    }

    /** Gives how many of these like receives find a message, or -1 if that cannot be known. */
    private long take(QueueEntry receive, int count, BitSet uncounted) {
        List<Pile> matching = matching(receive);
        boolean unknown = receive.operation() == Operation.CANCELLED
                || mayMatchUnread(receive, uncounted)
                || matching.stream().anyMatch(pile -> pile.doubtful);
        long there = matching.stream().mapToLong(pile -> pile.left).sum();
        if (receive.operation() != Operation.PROBE) {
            // Among several senders or tags, nothing says whose messages came first.
            boolean raced = matching.size() > 1 && count < there;
            for (Pile pile : matching) {
                if (unknown || raced) pile.doubtful = true;
                else pile.left -= Math.min(pile.left, count);
            }
        }
        return unknown ? -1 : Math.min(there, count);
    }

    private List<Pile> matching(QueueEntry receive) {
        Stream<Pile> candidates = receive.peer() == QueueEntry.ANY_SOURCE || receive.acceptsAnyTag()
                ? piles.values().stream()
                : Stream.ofNullable(piles.get(new Envelope(receive.peer(), receive.context(), receive.tag())));
        return candidates
                .filter(pile -> pile.left > 0 && pile.envelope.matches(receive))
                .toList();
    }

    private boolean mayMatchUnread(QueueEntry receive, BitSet uncounted) {
        int buckets = receive.acceptsAnyTag() ? -1 : 1 << EnvelopeSchema.bucket(receive.context(), receive.tag());
        if (receive.peer() == QueueEntry.ANY_SOURCE) {
            return !uncounted.isEmpty() || unreadBuckets.values().stream().anyMatch(unread -> (unread & buckets) != 0);
        }
        return receive.peer() < 0
                || uncounted.get(receive.peer())
                || (unreadBuckets.getOrDefault(receive.peer(), 0) & buckets) != 0;
    }

    String stepOf(QueueEntry receive) {
        return steps.getOrDefault(receive.id(), QueueEntry.UNKNOWN);
    }

    /** How many messages of an envelope no receive has matched, which are the last ones sent; -1 if not known. */
    long unmatched(Envelope envelope) {
        int bucket = EnvelopeSchema.bucket(envelope.context(), envelope.tag());
        if ((unreadBuckets.getOrDefault(envelope.source(), 0) & (1 << bucket)) != 0) return -1;
        Pile pile = piles.get(envelope);
        return pile == null ? 0 : pile.doubtful ? -1 : pile.left;
    }

    Set<Envelope> envelopes() {
        return piles.keySet();
    }
}
