package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** Counts of the messages to and from each peer, since MPI shows no queue of unexpected ones. Messages are sorted into a few buckets by tag and context, so that the table is bounded. What one rank has sent less what its peer has received is still on the way, and the sums tell which messages those are. */
public final class EnvelopeSchema {
    /** For each peer. */
    public static final int BUCKETS = 16;

    public static final TableSchema TABLE = new TableSchema("envelopes");
    public static final NumberColumn PEER = TABLE.number("peer", MONITOR);
    public static final NumberColumn BUCKET = TABLE.number("bucket", MONITOR);
    /** Sends that were started. */
    public static final NumberColumn SENT = TABLE.number("sent", MONITOR);
    /** The sum of their tags. */
    public static final NumberColumn SENT_TAGS = TABLE.number("sentTags", MONITOR);
    /** The sum of a hash of their tags and contexts. */
    public static final NumberColumn SENT_HASHES = TABLE.number("sentHashes", MONITOR);
    /** Receives that have completed. */
    public static final NumberColumn RECEIVED = TABLE.number("received", MONITOR);

    public static final NumberColumn RECEIVED_TAGS = TABLE.number("receivedTags", MONITOR);
    public static final NumberColumn RECEIVED_HASHES = TABLE.number("receivedHashes", MONITOR);
    /** Of the last send, like the columns below. */
    public static final NumberColumn LAST_CONTEXT = TABLE.number("lastContext", MONITOR);

    public static final NumberColumn LAST_TAG = TABLE.number("lastTag", MONITOR);
    public static final NumberColumn LAST_BYTES = TABLE.number("lastBytes", MONITOR);
    public static final NumberColumn LAST_AT = TABLE.number("lastAt", MONITOR);
    public static final NumberColumn LAST_SITE_ID = TABLE.number("lastSiteId", MONITOR);

    private EnvelopeSchema() {}

    /** The monitor computes the same, and so this is part of the format. */
    public static int bucket(long context, long tag) {
        return (int) ((context >>> 1) + tag) & (BUCKETS - 1);
    }

    /** Part of the format, like {@link #bucket}. */
    public static long hash(long context, long tag) {
        long mixed = (context + (tag << 32) + tag + 1) * 0x9e37_79b9_7f4a_7c15L;
        return (mixed ^ (mixed >>> 31)) * 0xbf58_476d_1ce4_e5b9L;
    }
}
