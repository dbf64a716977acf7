package dev.floe.engine.protocol;

import dev.floe.engine.api.Status;
import java.util.Arrays;

/**
 * Hands out statuses without garbage. One that recurs is kept and shared. One that does not is made afresh and stored
 * nowhere, which leaves the JIT free to remove the allocation.
 */
final class StatusCache {
    private static final int BITS = 10;

    private final Status[] kept = new Status[1 << BITS];
    private final long[] lastMissed = new long[1 << BITS];

    StatusCache() {
        Arrays.fill(kept, Status.NONE);
    }

    Status of(int source, long tag, long length) {
        long hash = (tag + length * 0x1_0001 + source * 0x3f1_0000_0101L) * 0x9e37_79b9_7f4a_7c15L;
        // Two neighbouring places, so that two recurring statuses do not keep evicting each other.
        int place = (int) (hash >>> (Long.SIZE - BITS));
        if (matches(kept[place], source, tag, length)) return kept[place];
        if (matches(kept[place ^ 1], source, tag, length)) return kept[place ^ 1];
        if (lastMissed[place] != hash && lastMissed[place ^ 1] != hash) {
            lastMissed[place ^ 1] = lastMissed[place];
            lastMissed[place] = hash;
            return new Status(source, tag, length);
        }
        kept[place ^ 1] = kept[place];
        kept[place] = new Status(source, tag, length);
        return kept[place];
    }

    private static boolean matches(Status status, int source, long tag, long length) {
        return status.tag() == tag && status.length() == length && status.source() == source;
    }
}
