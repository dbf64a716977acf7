package dev.floe.engine.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Requests or messages in first-in, first-out queues, which are hashed by a key of two words. A bucket chains only the
 * heads of its queues, so a long queue slows no other. An item may be in several tables at once.
 */
@SuppressWarnings("ReferenceEquality")
public class MatchTable<T> {
    private static final int FIRST_BUCKETS = 256;
    private static final int MAX_IDLE_BUCKETS = 16_384;

    private @Nullable Entry<T>[] buckets = newBuckets(FIRST_BUCKETS);
    private int queues;

    /** An item's place in one table, and through its siblings in others. It stays with its pooled item, so a warm match allocates none. */
    public static final class Entry<T> {
        private final T item;
        private @Nullable Entry<T> sibling;
        // It stays after the entry has left, because storing a reference costs the collector's barrier.
        private MatchTable<T> table;
        private boolean isLinked;
        private long source;
        private long tag;
        private int hash;
        private boolean isHead;
        // The queue is a ring.
        private Entry<T> next = this;
        private Entry<T> previous = this;
        private @Nullable Entry<T> nextHead;

        public Entry(T item, MatchTable<T> table) {
            this.item = item;
            this.table = table;
        }

        /** Takes the item out of one table, if it is there. */
        public void leave(MatchTable<T> left) {
            for (Entry<T> entry = this; entry != null; entry = entry.sibling) {
                if (entry.isLinked && entry.table == left) left.unlink(entry);
            }
        }

        public void leaveAll() {
            for (Entry<T> entry = this; entry != null; entry = entry.sibling) {
                if (entry.isLinked) entry.table.unlink(entry);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Entry<T>[] newBuckets(int count) {
        return (Entry<T>[]) new Entry<?>[count];
    }

    public final boolean isEmpty() {
        return queues == 0;
    }

    /** The oldest item with this key. */
    public final @Nullable T first(long source, long tag) {
        Entry<T> head = head(bucket(hash(source, tag)), source, tag);
        return head == null ? null : head.item;
    }

    private @Nullable Entry<T> head(int bucket, long source, long tag) {
        Entry<T> head = buckets[bucket];
        while (head != null && (head.tag != tag || head.source != source)) head = head.nextHead;
        return head;
    }

    public final void add(Entry<T> ofItem, long source, long tag) {
        Entry<T> entry = ofItem;
        while (entry.isLinked) {
            if (entry.sibling == null) entry.sibling = new Entry<>(entry.item, this);
            entry = entry.sibling;
        }
        if (entry.table != this) entry.table = this;
        entry.isLinked = true;
        entry.source = source;
        entry.tag = tag;
        entry.hash = hash(source, tag);
        int bucket = bucket(entry.hash);
        Entry<T> head = head(bucket, source, tag);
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

    private void unlink(Entry<T> entry) {
        Entry<T> after = entry.next;
        if (entry.isHead) replaceHead(entry, after == entry ? null : after);
        if (after != entry) {
            entry.previous.next = after;
            after.previous = entry.previous;
            entry.next = entry;
            entry.previous = entry;
        }
        entry.isLinked = false;
    }

    private void replaceHead(Entry<T> head, @Nullable Entry<T> successor) {
        Entry<T> rest = head.nextHead;
        head.nextHead = null;
        if (successor != null) {
            successor.isHead = true;
            successor.nextHead = rest;
            rest = successor;
        }
        int bucket = bucket(head.hash);
        Entry<T> before = null;
        for (Entry<T> each = buckets[bucket]; each != null && each != head; each = each.nextHead) before = each;
        if (before == null) buckets[bucket] = rest;
        else before.nextHead = rest;
        if (successor == null && --queues == 0 && buckets.length > MAX_IDLE_BUCKETS)
            buckets = newBuckets(FIRST_BUCKETS);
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
        @Nullable Entry<T>[] old = buckets;
        buckets = newBuckets(old.length * 4);
        for (Entry<T> first : old) {
            for (Entry<T> head = first, next; head != null; head = next) {
                next = head.nextHead;
                int bucket = bucket(head.hash);
                head.nextHead = buckets[bucket];
                buckets[bucket] = head;
            }
        }
    }
}
