package dev.floe.probes.model;

import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.state.RowImage;

/**
 * A pending request or an unexpected message.
 *
 * @param kind {@code posted}, {@code unexpected} or {@code sending}
 * @param step what it waits for, such as {@code unmatched}, {@code offered} or {@code held-back}
 * @param context 0 for the job's own messages, another even number for a group's, an odd one for collectives
 * @param mask the bits of the tag that a receive compares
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
        long since) {
    public static final int ANY_SOURCE = -1;

    static QueueEntry of(RowImage row) {
        return new QueueEntry(
                row.integer(QueueSchema.WORKER),
                row.number(QueueSchema.ID),
                row.text(QueueSchema.KIND),
                row.text(QueueSchema.SERVICE),
                row.text(QueueSchema.STEP),
                row.number(QueueSchema.CONTEXT),
                row.integer(QueueSchema.PEER),
                row.number(QueueSchema.TAG),
                row.number(QueueSchema.MASK),
                row.number(QueueSchema.BYTES),
                row.number(QueueSchema.SINCE));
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
        return (context & 1) != 0;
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
        if (!isTagged()) return service;
        if (isCollective()) return CollectiveCall.of(this).name();
        if (acceptsAnyTag()) return "any";
        if (isPosted() && mask != -1) return "0x" + Long.toHexString(tag) + "/0x" + Long.toHexString(mask);
        return Long.toString(tag);
    }

    public String peerLabel() {
        return peer == ANY_SOURCE ? "any" : Integer.toString(peer);
    }
}
