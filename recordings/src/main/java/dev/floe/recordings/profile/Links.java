package dev.floe.recordings.profile;

import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What has passed from each rank to each other. Pairs beyond the limit are summed for each sender. */
final class Links {
    static final int MAX_PAIRS = 1 << 20;
    private static final int OTHERS = -1;

    static final class Link {
        final int from;
        final int to;
        long messages;
        long bytes;
        /** How long the receiver has waited for the sender. */
        long waitedNanos;

        private long receivedAt;
        private long sentAt;
        private long earlierSentAt;

        Link(int from, int to) {
            this.from = from;
            this.to = to;
        }

        void received(long sent, long received) {
            if (received > receivedAt) earlierSentAt = sentAt;
            receivedAt = received;
            sentAt = Math.max(sentAt, sent);
        }
    }

    private final Map<Long, Link> links = new HashMap<>();
    private boolean isFull;

    // The multiplier is odd, so keys differ; and their hashes spread, which those of two halves would not.
    private static long key(int from, int to) {
        return (((long) from << 32) + to) * 0x9e3779b97f4a7c15L;
    }

    Link of(int from, int to) {
        Link known = links.get(key(from, to));
        if (known != null) return known;
        isFull |= links.size() >= MAX_PAIRS;
        int peer = isFull ? OTHERS : to;
        return links.computeIfAbsent(key(from, peer), _ -> new Link(from, peer));
    }

    /** When the latest message was sent that one rank had got from another by some time; 0 if none was. */
    long lastHeard(int from, int to, long time) {
        Link link = links.get(key(from, to));
        if (link == null) return isFull ? time : 0;
        return link.receivedAt <= time ? link.sentAt : link.earlierSentAt;
    }

    boolean isFull() {
        return isFull;
    }

    private Stream<Link> inOrder() {
        return links.values().stream()
                .sorted(Comparator.<Link>comparingInt(link -> link.from).thenComparingInt(link -> link.to));
    }

    List<Report.Traffic> traffic() {
        return inOrder()
                .filter(link -> link.messages > 0)
                .map(link -> new Report.Traffic(link.from, link.to, link.messages, link.bytes))
                .toList();
    }

    List<Profile.Pair> waits() {
        return inOrder()
                .filter(link -> link.waitedNanos > 0 && link.to != OTHERS)
                .map(link -> new Profile.Pair(link.to, link.from, link.waitedNanos))
                .toList();
    }
}
