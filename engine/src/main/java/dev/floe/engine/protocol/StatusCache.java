package dev.floe.engine.protocol;

import dev.floe.engine.api.Status;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hands out statuses without garbage. One that recurs is kept and shared. One that does not travels as null up to the
 * public method, which makes it with {@link #orMissed}: that method is small enough to be inlined, and the JIT then
 * removes the allocation unless the program stores the status.
 */
public final class StatusCache {
    private static final int BITS = 10;

    private final CompletedRequest[] kept = new CompletedRequest[1 << BITS];
    private final long[] lastMissed = new long[1 << BITS];
    private final boolean shared;
    private final @Nullable Callbacks callbacks;
    private int missedSource;
    private long missedTag;
    private long missedLength;

    /** {@code shared} tells whether several threads use the worker. */
    StatusCache(boolean shared) {
        this.shared = shared;
        callbacks = shared ? null : new Callbacks();
        Arrays.fill(kept, CompletedRequest.REQUEST);
    }

    /** The status, or null if {@link #orMissed} is to make it before the worker does anything else. */
    public @Nullable Status find(int source, long tag, long length) {
        CompletedRequest known = recurring(source, tag, length);
        if (known != null) return known.await();
        if (shared) return new Status(source, tag, length);
        missedSource = source;
        missedTag = tag;
        missedLength = length;
        return null;
    }

    /** Whether the callback of one of its finished requests is running, on a plain worker. */
    boolean isInCallback() {
        return callbacks != null && callbacks.isRunning();
    }

    public Status orMissed(@Nullable Status found) {
        return found != null ? found : new Status(missedSource, missedTag, missedLength);
    }

    /** A finished request with this status, if the status has been seen lately. */
    public @Nullable CompletedRequest recurring(int source, long tag, long length) {
        long hash = (tag + length * 0x1_0001 + source * 0x3f1_0000_0101L) * 0x9e37_79b9_7f4a_7c15L;
        int place = (int) (hash >>> (Long.SIZE - BITS));
        CompletedRequest first = kept[place];
        return matches(first, source, tag, length) ? first : lookFurther(place, hash, source, tag, length);
    }

    // Two neighbouring places, so that two recurring statuses do not keep evicting each other.
    private @Nullable CompletedRequest lookFurther(int place, long hash, int source, long tag, long length) {
        if (matches(kept[place ^ 1], source, tag, length)) return kept[place ^ 1];
        if (lastMissed[place] != hash && lastMissed[place ^ 1] != hash) {
            lastMissed[place ^ 1] = lastMissed[place];
            lastMissed[place] = hash;
            return null;
        }
        kept[place ^ 1] = kept[place];
        kept[place] = new CompletedRequest(new Status(source, tag, length), callbacks);
        return kept[place];
    }

    private static boolean matches(CompletedRequest done, int source, long tag, long length) {
        return done.describes(tag, length) && done.await().source() == source;
    }
}
