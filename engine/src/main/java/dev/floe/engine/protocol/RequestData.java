package dev.floe.engine.protocol;

import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.os.Raw;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The data of an {@link Operation}: its payload if there is one, and else so many bytes of its segment. */
public abstract class RequestData extends Request {
    public MemorySegment segment = MemorySegment.NULL;
    public @Nullable Payload payload;
    public long offset;
    public long length;
    /** How many of the bytes have been moved. */
    public long position;

    RequestData() {}

    public abstract void failOn(Throwable cause);

    /** Whether {@link #readInto} can give this many bytes now. If not, the request must wait as for room. */
    public boolean isReadable(long count) {
        return !(payload instanceof DetachedPayload detached) || detached.hasPacked(position, count);
    }

    /** Copies {@code count} bytes of the buffer, from {@code position} on. */
    public void readInto(MemorySegment target, long targetOffset, long count) {
        Payload scattered = payload;
        if (scattered == null) {
            Raw.copy(segment, offset + position, target, targetOffset, count);
            return;
        }
        try {
            scattered.pack(position, target, targetOffset, count);
        } catch (Throwable e) {
            throw new PayloadFailure(e);
        }
    }

    /** Appends bytes to the buffer. If the buffer cannot be written, the request fails and the result is false. */
    public boolean append(MemorySegment source, long sourceOffset, long count) {
        try {
            Payload scattered = payload;
            if (scattered == null) Raw.copy(source, sourceOffset, segment, offset + position, count);
            else unpack(scattered, source, sourceOffset, count);
        } catch (RuntimeException | InternalError e) {
            failOn(e);
            return false;
        }
        position += count;
        return true;
    }

    private void unpack(Payload scattered, MemorySegment source, long sourceOffset, long count) {
        try {
            // A user's own payload is shown its bytes alone, never a segment that spans all of memory.
            if (DetachedPayload.isEngines(scattered)) scattered.unpack(position, source, sourceOffset, count);
            else scattered.unpack(position, source.asSlice(sourceOffset, count).asReadOnly(), 0, count);
        } catch (Throwable e) {
            throw new PayloadFailure(e);
        }
    }
}
