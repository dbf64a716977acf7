package dev.floe.engine.protocol;

import dev.floe.engine.api.Status;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hands out statuses without garbage. One that recurs is kept and shared. One that does not is made afresh and stored
 * nowhere, which leaves the JIT free to remove the allocation.
 */
final class StatusCache {
    private static final int BITS = 10;

    private final Done[] kept = new Done[1 << BITS];
    private final long[] lastMissed = new long[1 << BITS];

    StatusCache() {
        Arrays.fill(kept, Done.REQUEST);
    }

    Status of(int source, long tag, long length) {
        Done known = recurring(source, tag, length);
        return known != null ? known.status() : new Status(source, tag, length);
    }

    /** A finished request with this status, if the status has been seen lately. */
    @Nullable
    Done recurring(int source, long tag, long length) {
        long hash = (tag + length * 0x1_0001 + source * 0x3f1_0000_0101L) * 0x9e37_79b9_7f4a_7c15L;
        int place = (int) (hash >>> (Long.SIZE - BITS));
        Done first = kept[place];
        return matches(first, source, tag, length) ? first : lookFurther(place, hash, source, tag, length);
    }

    // Two neighbouring places, so that two recurring statuses do not keep evicting each other.
    private @Nullable Done lookFurther(int place, long hash, int source, long tag, long length) {
        if (matches(kept[place ^ 1], source, tag, length)) return kept[place ^ 1];
        if (lastMissed[place] != hash && lastMissed[place ^ 1] != hash) {
            lastMissed[place ^ 1] = lastMissed[place];
            lastMissed[place] = hash;
            return null;
        }
        kept[place ^ 1] = kept[place];
        kept[place] = new Done(new Status(source, tag, length));
        return kept[place];
    }

    private static boolean matches(Done done, int source, long tag, long length) {
        Status status = done.status();
        return status.tag() == tag && status.length() == length && status.source() == source;
    }
}
