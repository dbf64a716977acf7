package dev.floe.engine.protocol.tag;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.protocol.Holder;
import dev.floe.engine.protocol.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Requests hashed by context and tag. Each bucket is a ring in the order of arrival, so a match costs the same at any depth. */
final class TagTable implements Holder {
    private @Nullable Operation[] buckets = new Operation[256];
    private int size;

    int size() {
        return size;
    }

    void add(Operation entry) {
        if (++size > buckets.length) grow();
        entry.holder = this;
        link(entry);
    }

    private void link(Operation entry) {
        int bucket = bucket(entry.context, entry.tag);
        Operation first = buckets[bucket];
        if (first == null) {
            buckets[bucket] = entry;
            entry.next = entry;
            entry.previous = entry;
        } else {
            Operation last = Objects.requireNonNull(first.previous);
            entry.next = first;
            entry.previous = last;
            last.next = entry;
            first.previous = entry;
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void remove(Operation entry) {
        int bucket = bucket(entry.context, entry.tag);
        Operation after = Objects.requireNonNull(entry.next);
        if (after == entry) {
            buckets[bucket] = null;
        } else {
            Operation before = Objects.requireNonNull(entry.previous);
            before.next = after;
            after.previous = before;
            if (buckets[bucket] == entry) buckets[bucket] = after;
        }
        entry.holder = null;
        size--;
    }

    /** The oldest entry with this context and tag whose peer agrees; on either side that may be any source. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Operation find(int context, int peer, long tag) {
        Operation first = buckets[bucket(context, tag)];
        Operation entry = first;
        while (entry != null) {
            if (entry.tag == tag && entry.context == context && sourcesAgree(entry.peer, peer)) return entry;
            entry = entry.next == first ? null : entry.next;
        }
        return null;
    }

    static boolean sourcesAgree(int one, int other) {
        return one == other || one == Messenger.ANY_SOURCE || other == Messenger.ANY_SOURCE;
    }

    // Neighbouring tags get neighbouring buckets, which suits the cache; the higher bits are mixed in so that tags
    // which differ only there still spread.
    private int bucket(int context, long tag) {
        long high = (tag >>> 6 ^ (long) context << 40) * 0x9e37_79b9_7f4a_7c15L;
        return (int) (tag + (high >>> 32 ^ high >>> 49)) & (buckets.length - 1);
    }

    @SuppressWarnings("ReferenceEquality")
    private void grow() {
        @Nullable Operation[] old = buckets;
        buckets = new Operation[old.length * 4];
        for (Operation first : old) {
            Operation entry = first;
            while (entry != null) {
                Operation after = entry.next == first ? null : entry.next;
                link(entry);
                entry = after;
            }
        }
    }
}
