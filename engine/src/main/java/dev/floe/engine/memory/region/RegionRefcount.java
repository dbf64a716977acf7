package dev.floe.engine.memory.region;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Raw;
import java.lang.invoke.VarHandle;
import java.time.Duration;

/**
 * One cache line of shared memory that stands for a region, so that a peer can check a direct access without the
 * owner's help. The peer counts itself in and then reads the token; the owner clears the token and then reads the count.
 * So either the peer sees the revocation, or the owner sees the peer.
 *
 * <pre>
 * 0 peers inside | 8 token, or 0 | 16 the region's offset in the file | 24 length | 32 1 if writable
 * </pre>
 */
public final class RegionRefcount {
    static final int BYTES = 64;

    private static final int TOKEN = 8;
    private static final int FILE_OFFSET = 16;
    private static final int LENGTH = 24;
    private static final int WRITABLE = 32;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private RegionRefcount() {}

    /** Tells whether the region is still there. If it is, it stays until {@link #leave}. */
    public static boolean enter(long refcount, long token) {
        Raw.getAndAdd(Raw.rangedWord(refcount), 1);
        // Only a volatile load is sure not to pass the count above.
        if (Raw.getVolatile(Raw.rangedWord(refcount) + TOKEN) == token) return true;
        leave(refcount);
        return false;
    }

    public static void leave(long refcount) {
        Raw.getAndAdd(Raw.rangedWord(refcount), -1);
    }

    static void open(long refcount, long token, long fileOffset, long length, boolean writable) {
        Raw.putLong(refcount + FILE_OFFSET, fileOffset);
        Raw.putLong(refcount + LENGTH, length);
        Raw.putLong(refcount + WRITABLE, writable ? 1 : 0);
        Raw.putRelease(refcount + TOKEN, token);
    }

    /** Gives the region's offset in the file, or -1 unless the region is still there and agrees with the key. */
    static long locate(long refcount, RegionKey key) {
        if (Raw.getAcquire(refcount + TOKEN) != key.token()) return -1;
        long fileOffset = Raw.getLong(refcount + FILE_OFFSET);
        boolean agrees = Raw.getLong(refcount + LENGTH) == key.length()
                && (Raw.getLong(refcount + WRITABLE) == 1) == key.isWritable();
        VarHandle.loadLoadFence();
        return agrees && Raw.getAcquire(refcount + TOKEN) == key.token() ? fileOffset : -1;
    }

    /** Revokes, and tells whether every peer has left. One that was stopped or killed inside has not. */
    static boolean shut(long refcount) {
        Raw.getAndSet(refcount + TOKEN, 0);
        VarHandle.fullFence();
        return Deadline.after(PATIENCE).poll(() -> Raw.getAcquire(refcount) == 0);
    }
}
