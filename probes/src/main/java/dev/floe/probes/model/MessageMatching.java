package dev.floe.probes.model;

import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.Envelopes.Envelope;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * MPI does not show which requests have matched, or which messages wait for a receive. This works both out from the
 * pending requests and the message counts of all ranks. What the counts do not settle stays unknown.
 */
final class MessageMatching {

    private record Bucket(int peer, int index) {
        // A record's own methods are slow without the optimising compiler, and every count is looked up.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Bucket bucket && peer == bucket.peer && index == bucket.index;
        }

        @Override
        public int hashCode() {
            return peer * EnvelopeSchema.BUCKETS + index;
        }
    }
    /** One rank's side of the matter. */
    private static final class Rank {
        final ProcessState process;
        final List<QueueEntry> queue;
        final Map<Bucket, RowImage> counts = new HashMap<>();
        final Map<Bucket, List<QueueEntry>> sends = new HashMap<>();
        final Map<Bucket, List<QueueEntry>> receives = new HashMap<>();
        final List<Long> contexts = new ArrayList<>();
        final List<Bucket> unsettled = new ArrayList<>();
        final InFlightMessages inbox = new InFlightMessages();

        Rank(ProcessState process) {
            this.process = process;
            queue = process.queues().stream()
                    .sorted(Comparator.comparingLong(QueueEntry::id))
                    .toList();
            for (RowImage row : process.rows(EnvelopeSchema.TABLE)) {
                counts.put(new Bucket(row.integer(EnvelopeSchema.PEER), row.integer(EnvelopeSchema.BUCKET)), row);
            }
            for (RowImage group : process.rows(GroupSchema.TABLE)) contexts.add(group.number(GroupSchema.CONTEXT));
            for (QueueEntry entry : queue) {
                if (!entry.isTagged() || entry.peer() < 0 || entry.acceptsAnyTag()) continue;
                (entry.isSending() ? sends : receives)
                        .computeIfAbsent(bucketOf(entry.peer(), entry.context(), entry.tag()), _ -> new ArrayList<>())
                        .add(entry);
            }
        }

        RowImage counts(Bucket bucket) {
            return counts.getOrDefault(bucket, RowImage.EMPTY);
        }

        List<QueueEntry> sends(Bucket bucket) {
            return sends.getOrDefault(bucket, List.of());
        }
    }

    private final Map<Integer, Rank> ranks = new HashMap<>();
    private final BitSet uncounted = new BitSet();

    private MessageMatching(JobState job) {
        job.processes().parallelStream()
                .filter(ProcessState::countsMessages)
                .map(Rank::new)
                .toList()
                .forEach(rank -> ranks.put(rank.process.rank(), rank));
        for (int rank = 0; rank < job.size(); rank++) uncounted.set(rank, !ranks.containsKey(rank));
        ranks.values().parallelStream().forEach(this::findUnsettled);
        for (Rank rank : ranks.values()) rank.unsettled.forEach(bucket -> decode(rank, bucket));
        for (Rank rank : ranks.values()) {
            rank.inbox.match(
                    rank.queue.stream()
                            .filter(entry -> entry.isPosted() && entry.isTagged())
                            .toList(),
                    uncounted);
        }
    }

    static JobState addTo(JobState job) {
        if (job.processes().stream().noneMatch(ProcessState::countsMessages)) return job;
        MessageMatching matching = new MessageMatching(job);
        List<ProcessState> processes =
                job.processes().parallelStream().map(matching::matched).toList();
        return new JobState(job.name(), job.id(), job.size(), processes, job.gaps());
    }

    private static Bucket bucketOf(int peer, long context, long tag) {
        return new Bucket(peer, EnvelopeSchema.bucket(context, tag));
    }

    private void findUnsettled(Rank own) {
        own.counts.forEach((bucket, row) -> {
            Rank peer = ranks.get(bucket.peer);
            if (peer == null) return;
            RowImage peers = peer.counts(new Bucket(own.process.rank(), bucket.index));
            // The peer was read before it sent what this rank has received.
            if (row.number(EnvelopeSchema.RECEIVED) != 0 && !peers.has(EnvelopeSchema.SENT))
                own.inbox.addUnread(bucket.peer, bucket.index);
            if (!Envelopes.allReceived(row, peers)) own.unsettled.add(bucket);
        });
    }

    private void decode(Rank own, Bucket bucket) {
        Rank peer = Objects.requireNonNull(ranks.get(bucket.peer));
        int rank = own.process.rank();
        RowImage row = own.counts(bucket);
        Bucket back = new Bucket(rank, bucket.index);
        List<Long> contexts = new ArrayList<>(List.of(row.number(EnvelopeSchema.LAST_CONTEXT)));
        contexts.addAll(own.contexts);
        Envelopes.decode(
                        rank,
                        row,
                        peer.counts(back),
                        own.sends(bucket),
                        peer.receives.getOrDefault(back, List.of()),
                        contexts)
                .ifPresentOrElse(
                        found -> found.forEach(peer.inbox::add), () -> peer.inbox.addUnread(rank, bucket.index));
    }

    private ProcessState matched(ProcessState process) {
        Rank rank = ranks.get(process.rank());
        if (rank == null || rank.process.pid() != process.pid()) return process;
        Map<Long, String> sendSteps = new HashMap<>();
        rank.sends.forEach((bucket, sends) -> judgeSends(rank, bucket, sends, sendSteps));
        List<QueueEntry> queue = new ArrayList<>();
        for (QueueEntry entry : rank.queue) {
            if (entry.isWholeCollective()) queue.add(entry.withStep("started"));
            else
                queue.add(entry.withStep(
                        entry.isSending()
                                ? sendSteps.getOrDefault(entry.id(), QueueEntry.UNKNOWN)
                                : rank.inbox.stepOf(entry)));
        }
        for (Envelope envelope : rank.inbox.envelopes()) addUnexpected(rank, envelope, queue);
        return process.withQueues(queue);
    }

    // The unmatched messages of an envelope are its last ones. Later sends that have completed may be of any envelope.
    private void judgeSends(Rank sender, Bucket bucket, List<QueueEntry> sends, Map<Long, String> steps) {
        Rank receiver = ranks.get(bucket.peer);
        if (receiver == null) return;
        Map<Envelope, Long> laterAlike = new HashMap<>();
        long sent = sender.counts(bucket).number(EnvelopeSchema.SENT);
        for (int i = sends.size() - 1; i >= 0; i--) {
            QueueEntry send = sends.get(i);
            Envelope envelope = new Envelope(sender.process.rank(), send.context(), send.tag());
            long fewestLater = laterAlike.merge(envelope, 1L, Long::sum) - 1;
            long completedLater = sent - send.ordinal() - (sends.size() - 1 - i);
            long unmatched = receiver.inbox.unmatched(envelope);
            if (unmatched < 0 || completedLater < 0) continue;
            if (fewestLater >= unmatched) steps.put(send.id(), QueueEntry.TRANSFERRING);
            else if (fewestLater + completedLater < unmatched) steps.put(send.id(), QueueEntry.UNMATCHED);
        }
    }

    private void addUnexpected(Rank receiver, Envelope envelope, List<QueueEntry> queue) {
        Rank sender = Objects.requireNonNull(ranks.get(envelope.source()));
        Bucket bucket = bucketOf(receiver.process.rank(), envelope.context(), envelope.tag());
        RowImage counts = sender.counts(bucket);
        long now = receiver.process.reading().readAt();
        long age = sender.process.age(counts.number(EnvelopeSchema.LAST_AT));
        // What was sent after the receiver was read only seems to wait.
        if (age
                < ProcessState.STALL_MILLIS
                        + Math.max(0, sender.process.reading().readAt() - now)) return;

        long left = Math.min(receiver.inbox.unmatched(envelope), QueueEntry.MAX_ALIKE);
        boolean lastIsPending = false;
        for (QueueEntry send : sender.sends(bucket).reversed()) {
            lastIsPending |= send.ordinal() == counts.number(EnvelopeSchema.SENT);
            if (send.context() != envelope.context() || send.tag() != envelope.tag() || left-- <= 0) continue;
            queue.add(QueueEntry.unexpected(
                    -queue.size() - 1,
                    envelope,
                    QueueEntry.OFFERED,
                    send.bytes(),
                    now - sender.process.age(send.since()),
                    send.origin()));
        }
        // Only of the last send are the size and the place known.
        boolean isLast = !lastIsPending
                && counts.number(EnvelopeSchema.LAST_CONTEXT) == envelope.context()
                && counts.number(EnvelopeSchema.LAST_TAG) == envelope.tag();
        for (; left > 0; left--, isLast = false) {
            long bytes = isLast ? counts.number(EnvelopeSchema.LAST_BYTES) : -1;
            Site origin = isLast
                    ? Site.of(sender.process.reading().image(), counts, EnvelopeSchema.LAST_SITE_ID)
                    : Site.UNKNOWN;
            queue.add(
                    QueueEntry.unexpected(-queue.size() - 1, envelope, QueueEntry.UNMATCHED, bytes, now - age, origin));
        }
    }
}
