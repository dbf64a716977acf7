package dev.floe.engine.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Requests or messages in first-in, first-out queues, which are hashed by a key of two words. A bucket chains only the
 * heads of its queues, so a long queue slows no other. An operation may be in several tables at once.
 */
@SuppressWarnings("ReferenceEquality")
public class MatchTable {
    private static final int FIRST_BUCKETS = 256;
    private static final int MAX_IDLE_BUCKETS = 16_384;

    private @Nullable Entry[] buckets = new Entry[FIRST_BUCKETS];
    private int queues;

    /** An operation's place in one table. Entries stay with the pooled operation, so a warm match allocates none. */
    static final class Entry {
        private final Operation operation;
        private final @Nullable Entry sibling;
        // It stays after the entry has left, because storing a reference costs the collector's barrier.
        private MatchTable table;
        private boolean isLinked;
        private long source;
        private long tag;
        private int hash;
        private boolean isHead;

        // The queue is a ring.
        private Entry next = this;
        private Entry previous = this;
        private @Nullable Entry nextHead;

        private Entry(Operation operation, MatchTable table) {
            this.table = table;
            this.operation = operation;
            sibling = operation.entries;
            operation.entries = this;
        }
    }

    public final boolean isEmpty() {
        return queues == 0;
    }

    /** The oldest operation with this key. */
    public final @Nullable Operation first(long source, long tag) {
        Entry head = head(bucket(hash(source, tag)), source, tag);
        return head == null ? null : head.operation;
    }

    private @Nullable Entry head(int bucket, long source, long tag) {
        Entry head = buckets[bucket];
        while (head != null && (head.tag != tag || head.source != source)) head = head.nextHead;
        return head;
    }

    public final void add(Operation operation, long source, long tag) {
        Entry entry = operation.entries;
        while (entry != null && entry.isLinked) entry = entry.sibling;
        if (entry == null) entry = new Entry(operation, this);
        if (entry.table != this) entry.table = this;
        entry.isLinked = true;
        entry.source = source;
        entry.tag = tag;
        entry.hash = hash(source, tag);
        int bucket = bucket(entry.hash);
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
    public final void remove(Operation operation) {
        for (Entry entry = operation.entries; entry != null; entry = entry.sibling) {
            if (entry.isLinked && entry.table == this) unlink(entry);
        }
    }

    public static void removeFromAll(Operation operation) {
        for (Entry entry = operation.entries; entry != null; entry = entry.sibling) {
            if (entry.isLinked) entry.table.unlink(entry);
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
        entry.isLinked = false;
    }

    private void replaceHead(Entry head, @Nullable Entry successor) {
        Entry rest = head.nextHead;
        head.nextHead = null;
        if (successor != null) {
            successor.isHead = true;
            successor.nextHead = rest;
            rest = successor;
        }
        int bucket = bucket(head.hash);
        Entry before = null;
        for (Entry each = buckets[bucket]; each != null && each != head; each = each.nextHead) before = each;
        if (before == null) buckets[bucket] = rest;
        else before.nextHead = rest;
        if (successor == null && --queues == 0 && buckets.length > MAX_IDLE_BUCKETS) buckets = new Entry[FIRST_BUCKETS];
    }

    // Neighbouring tags get neighbouring buckets, which suits the cache. All other bits are mixed in, so that keys
    // which differ only there still spread.
    private static int hash(long source, long tag) {
        long high = (tag >>> 6 ^ Long.rotateLeft(source, 24)) * 0x9e37_79b9_7f4a_7c15L;
        return (int) (tag + (high >>> 32 ^ high >>> 49));
    }

    private int bucket(int hash) {
        return hash & (buckets.length - 1);
    }

    private void grow() {
        @Nullable Entry[] old = buckets;
        buckets = new Entry[old.length * 4];
        for (Entry first : old) {
            for (Entry head = first, next; head != null; head = next) {
                next = head.nextHead;
                int bucket = bucket(head.hash);
                head.nextHead = buckets[bucket];
                buckets[bucket] = head;
            }
        }
    }
}
