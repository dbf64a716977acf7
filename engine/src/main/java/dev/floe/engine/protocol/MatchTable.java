package dev.floe.engine.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Requests or messages in first-in, first-out queues, which are hashed by a key of two words. A bucket chains only the
 * heads of its queues, so a long queue slows no other. An operation may be in several tables at once.
 */
@SuppressWarnings("ReferenceEquality")
public final class MatchTable {
    private static final int FIRST_BUCKETS = 64;
    private static final int MAX_IDLE_BUCKETS = 16_384;

    private @Nullable Entry[] buckets = new Entry[FIRST_BUCKETS];
    private int queues;

    /** An operation's place in one table. Entries stay with the pooled operation, so a warm match allocates none. */
    static final class Entry {
        private final Operation operation;
        private final @Nullable Entry sibling;
        private @Nullable MatchTable table;
        private long source;
        private long tag;
        private boolean isHead;

        // The queue is a ring.
        private Entry next = this;
        private Entry previous = this;
        private @Nullable Entry nextHead;

        private Entry(Operation operation) {
            this.operation = operation;
            sibling = operation.entries;
            operation.entries = this;
        }
    }

    public boolean isEmpty() {
        return queues == 0;
    }

    /** The oldest operation with this key. */
    public @Nullable Operation first(long source, long tag) {
        Entry head = head(bucket(source, tag), source, tag);
        return head == null ? null : head.operation;
    }

    private @Nullable Entry head(int bucket, long source, long tag) {
        Entry head = buckets[bucket];
        while (head != null && (head.tag != tag || head.source != source)) head = head.nextHead;
        return head;
    }

    public void add(Operation operation, long source, long tag) {
        Entry entry = operation.entries;
        while (entry != null && entry.table != null) entry = entry.sibling;
        if (entry == null) entry = new Entry(operation);
        entry.table = this;
        entry.source = source;
        entry.tag = tag;
        int bucket = bucket(source, tag);
        Entry head = head(bucket, source, tag);
        entry.isHead = head == null;
        if (head == null) {
            entry.nextHead = buckets[bucket];
            buckets[bucket] = entry;
            if (++queues > buckets.length) grow();
        } else {
            entry.next = head;
            entry.previous = head.previous;
            head.previous.next = entry;
            head.previous = entry;
        }
    }

    /** Takes an operation out of this table, if it is there. */
    public void remove(Operation operation) {
        for (Entry entry = operation.entries; entry != null; entry = entry.sibling) {
            if (entry.table == this) unlink(entry);
        }
    }

    public static void removeFromAll(Operation operation) {
        for (Entry entry = operation.entries; entry != null; entry = entry.sibling) {
            if (entry.table != null) entry.table.unlink(entry);
        }
    }

    private void unlink(Entry entry) {
        Entry after = entry.next;
        if (entry.isHead) replaceHead(entry, after == entry ? null : after);
        if (after != entry) {
            entry.previous.next = after;
            after.previous = entry.previous;
            entry.next = entry;
            entry.previous = entry;
        }
        entry.table = null;
    }

    private void replaceHead(Entry head, @Nullable Entry successor) {
        Entry rest = head.nextHead;
        head.nextHead = null;
        if (successor != null) {
            successor.isHead = true;
            successor.nextHead = rest;
            rest = successor;
        }
        int bucket = bucket(head.source, head.tag);
        Entry before = null;
        for (Entry each = buckets[bucket]; each != null && each != head; each = each.nextHead) before = each;
        if (before == null) buckets[bucket] = rest;
        else before.nextHead = rest;
        if (successor == null && --queues == 0 && buckets.length > MAX_IDLE_BUCKETS) buckets = new Entry[FIRST_BUCKETS];
    }

    // Neighbouring tags get neighbouring buckets, which suits the cache. All other bits are mixed in, so that keys
    // which differ only there still spread.
    private int bucket(long source, long tag) {
        long high = ((tag >>> 6) + source * 0xc2b2_ae3d_27d4_eb4fL) * 0x9e37_79b9_7f4a_7c15L;
        return (int) (tag + (high >>> 32 ^ high >>> 49)) & (buckets.length - 1);
    }

    private void grow() {
        @Nullable Entry[] old = buckets;
        buckets = new Entry[old.length * 4];
        for (Entry first : old) {
            for (Entry head = first, next; head != null; head = next) {
                next = head.nextHead;
                int bucket = bucket(head.source, head.tag);
                head.nextHead = buckets[bucket];
                buckets[bucket] = head;
            }
        }
    }
}
