package dev.floe.engine.protocol;

import dev.floe.engine.api.Payload;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a thread-safe worker and a user's own payload, whose code must not run under the lock. The protocols
 * copy to and from buffers here. The user's code runs at the end of a poll, where callbacks do, and the request is not
 * done before it has returned.
 */
final class DetachedPayload implements Payload {
    private final WorkerLock lock;
    private final Operations operations;
    private final Payload user;
    private final long size;
    private @Nullable Operation owner;
    private MemorySegment packed = MemorySegment.NULL;
    private long packedStart;
    private long packedEnd;
    private int unfinishedCalls;
    private long checksum;
    private boolean checksumIsFinal;

    /** The caller does not hold the lock. */
    DetachedPayload(WorkerLock lock, Operations operations, Payload user, boolean summed) {
        this.lock = lock;
        this.operations = operations;
        this.user = user;
        size = user.size();
        checksum = summed && size > 0 ? RequestGuard.sum(user, size) : -1;
    }

    /** Whether a payload runs none of the user's code. */
    static boolean isEngines(Payload payload) {
        if (payload instanceof DetachedPayload) return true;
        String home = payload.getClass().getPackageName();
        return home.equals("dev.floe.engine.api") || home.equals("dev.floe.engine.datatype");
    }

    void serve(Operation request) {
        owner = request;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    /** Whether {@link #pack} has these bytes. If not, it will have them after the next poll. */
    boolean hasPacked(long start, long count) {
        if (unfinishedCalls > 0) return false;
        if (start >= packedStart && start + count <= packedEnd) return true;
        long length = Math.min(size - start, Link.PAYLOAD_LIMIT / count * count);
        if (packed.byteSize() < length) packed = MemorySegment.ofArray(new byte[(int) length]);
        packedStart = start;
        packedEnd = start + length;
        callLater(() -> user.pack(start, packed, 0, length));
        return false;
    }

    @Override
    public void pack(long position, MemorySegment target, long targetOffset, long length) {
        MemorySegment.copy(packed, position - packedStart, target, targetOffset, length);
    }

    /** A poll takes a bounded number of frames and then makes these calls, so the copies do not pile up. */
    @Override
    public void unpack(long position, MemorySegment source, long sourceOffset, long length) {
        MemorySegment copy = MemorySegment.ofArray(new byte[(int) length]);
        Raw.copy(source, sourceOffset, copy, 0, length);
        callLater(() -> user.unpack(position, copy.asReadOnly(), 0, length));
    }

    /** The payload's sum when its send began, and at the send's end the sum then; -1 if there is none. */
    long checksum() {
        return checksum;
    }

    /** Whether its request, which the protocols have finished, must still wait for the user's code. */
    boolean holdsBack() {
        if (checksum >= 0 && !checksumIsFinal) {
            checksumIsFinal = true;
            callLater(() -> checksum = RequestGuard.sum(user, size));
        }
        return unfinishedCalls > 0;
    }

    private void callLater(Runnable userCode) {
        Operation request = Objects.requireNonNull(owner);
        unfinishedCalls++;
        operations.callLater(() -> {
            Throwable thrown = equals(request.payload) && !request.hasFailed() ? callUnlocked(userCode) : null;
            unfinishedCalls--;
            if (!equals(request.payload)) return;
            if (thrown != null && !request.hasFailed()) request.failForPayload(thrown);
            else request.finishIfHeldBack();
        });
    }

    private @Nullable Throwable callUnlocked(Runnable userCode) {
        int holds = lock.unlockForUser();
        try {
            userCode.run();
            return null;
        } catch (Throwable e) {
            return e;
        } finally {
            lock.relock(holds);
        }
    }
}
