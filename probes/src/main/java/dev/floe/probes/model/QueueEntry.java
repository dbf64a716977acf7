package dev.floe.probes.model;

import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.QueueSchema.Operation;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.probes.model.Envelopes.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * A pending request or an unexpected message.
 *
 * @param kind {@code posted}, {@code unexpected} or {@code sending}
 * @param step what it waits for, such as {@code unmatched}, {@code offered} or {@code held-back}
 * @param context 0 for the job's own messages, another even number for a group's, an odd one for collectives
 * @param mask the bits of the tag that a receive compares
 * @param bytes -1 if they are not known
 * @param awaitedBy the id of the wait that it belongs to
 * @param operation of a native request; see {@link QueueSchema} for it, the ordinal and the root
 * @param origin the call that started it; for an unexpected message, its sender's
 */
public record QueueEntry(
        int worker,
        long id,
        String kind,
        String service,
        String step,
        long context,
        int peer,
        long tag,
        long mask,
        long bytes,
        long since,
        long awaitedBy,
        @Nullable Operation operation,
        long ordinal,
        int root,
        Site origin) {
    public static final int ANY_SOURCE = -1;

    /** How many unexpected messages of one source, tag and communicator are listed for a native rank. */
    public static final int MAX_ALIKE = 1000;

    public static final String UNMATCHED = "unmatched";
    public static final String OFFERED = "offered";
    public static final String TRANSFERRING = "transferring";
    public static final String UNKNOWN = "unknown";

    static QueueEntry of(RowImage row, StateImage image) {
        Operation operation = row.known(QueueSchema.OPERATION).orElse(null);
        String service = operation == null
                ? row.text(QueueSchema.SERVICE)
                : operation == Operation.COLLECTIVE ? "collective" : "tag";
        return new QueueEntry(
                (int) row.known(QueueSchema.WORKER).orElse(-1),
                row.number(QueueSchema.ID),
                row.text(QueueSchema.KIND),
                service,
                row.has(QueueSchema.STEP, QueueSchema.PEER) ? row.text(QueueSchema.STEP) : UNKNOWN,
                row.number(QueueSchema.CONTEXT),
                row.integer(QueueSchema.PEER),
                row.number(QueueSchema.TAG),
                row.number(QueueSchema.MASK),
                row.number(QueueSchema.BYTES),
                row.number(QueueSchema.SINCE),
                row.known(QueueSchema.AWAITED_BY).orElseGet(() -> row.number(QueueSchema.ID)),
                operation,
                row.number(QueueSchema.ORDINAL),
                row.integer(QueueSchema.ROOT),
                Site.of(image, row, QueueSchema.SITE_ID));
    }

    static QueueEntry unexpected(long id, Envelope envelope, String step, long bytes, long since, Site origin) {
        return new QueueEntry(
                -1,
                id,
                "unexpected",
                "tag",
                step,
                envelope.context(),
                envelope.source(),
                envelope.tag(),
                -1,
                bytes,
                since,
                0,
                null,
                0,
                -1,
                origin);
    }

    QueueEntry withStep(String known) {
        return new QueueEntry(
                worker, id, kind, service, known, context, peer, tag, mask, bytes, since, awaitedBy, operation, ordinal,
                root, origin);
    }

    QueueEntry withOrigin(Site known) {
        return new QueueEntry(
                worker, id, kind, service, step, context, peer, tag, mask, bytes, since, awaitedBy, operation, ordinal,
                root, known);
    }

    /** Whether it is a native collective as a whole, where the engine lists the messages that make one up. */
    public boolean isWholeCollective() {
        return operation == Operation.COLLECTIVE;
    }

    public boolean isPosted() {
        return kind.equals("posted");
    }

    public boolean isUnexpected() {
        return kind.equals("unexpected");
    }

    public boolean isSending() {
        return kind.equals("sending");
    }

    public boolean isTagged() {
        return service.equals("tag");
    }

    public boolean isCollective() {
        return (context & 1) != 0 || isWholeCollective();
    }

    public boolean acceptsSource(int source) {
        return peer == ANY_SOURCE || peer == source;
    }

    public boolean acceptsAnyTag() {
        return isPosted() && isTagged() && mask == 0;
    }

    public boolean acceptsTag(long other) {
        return ((tag ^ other) & mask) == 0;
    }

    /** Gives {@code 7}, {@code any}, {@code 0x100/0xf00} for a masked tag, or the name of a collective or service. */
    public String tagLabel() {
        if (isWholeCollective()) return origin.call();
        if (!isTagged()) return service;
        if (isCollective()) return CollectiveCall.of(this).name();
        if (acceptsAnyTag()) return "any";
        if (isPosted() && mask != -1) return "0x" + Long.toHexString(tag) + "/0x" + Long.toHexString(mask);
        return Long.toString(tag);
    }

    public String peerLabel() {
        if (isWholeCollective()) return "all";
        return peer == ANY_SOURCE ? "any" : Integer.toString(peer);
    }
}
