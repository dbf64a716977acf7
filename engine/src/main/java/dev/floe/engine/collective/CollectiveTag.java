package dev.floe.engine.collective;

import dev.floe.engine.schema.CollectiveKind;

/**
 * The tag of a collective's messages. From the high bits down: the kind (8 bits), the root plus one (20), the low 16
 * bits of the sequence number, and a signature (20). Only the signature takes no part in matching: it is a hash of the
 * arguments that the ranks must share, and the receiver compares it with its own.
 */
public final class CollectiveTag {
    static final int NO_ROOT = -1;

    private static final int SIGNATURE_BITS = 20;
    private static final int ROOT_SHIFT = 36;
    private static final int KIND_SHIFT = 56;
    private static final int SEQUENCE_MASK = 0xffff;
    private static final int ROOT_MASK = 0xfffff;

    static final long MATCHED_BITS = -1L << SIGNATURE_BITS;

    private CollectiveTag() {}

    static long of(CollectiveKind kind, int root, long sequence, long arguments) {
        return (long) kind.ordinal() << KIND_SHIFT
                | (long) ((root + 1) & ROOT_MASK) << ROOT_SHIFT
                | (sequence & SEQUENCE_MASK) << SIGNATURE_BITS
                | mix(0, arguments) >>> (Long.SIZE - SIGNATURE_BITS);
    }

    /** Adds a value to a hash whose high bits depend on all bits of the values. */
    static long mix(long hash, long value) {
        return (Long.rotateLeft(hash, 29) ^ value) * 0x9e3779b97f4a7c15L;
    }

    /** Gives {@link CollectiveKind#NONE} for a kind that this release does not know. */
    public static CollectiveKind kind(long tag) {
        int index = (int) (tag >>> KIND_SHIFT);
        CollectiveKind[] kinds = CollectiveKind.values();
        return index < kinds.length ? kinds[index] : CollectiveKind.NONE;
    }

    public static int root(long tag) {
        return ((int) (tag >>> ROOT_SHIFT) & ROOT_MASK) - 1;
    }

    public static int sequence(long tag) {
        return (int) (tag >>> SIGNATURE_BITS) & SEQUENCE_MASK;
    }
}
