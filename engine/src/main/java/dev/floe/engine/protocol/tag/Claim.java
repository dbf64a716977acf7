package dev.floe.engine.protocol.tag;

import dev.floe.engine.api.Payload;
import dev.floe.engine.protocol.Channel;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the buffer of a receive that has none yet, and keeps what the receive matches: a copy of an eager message,
 * or the offer of a large one. The engine holds nothing else of that message, so no table lists it.
 */
public final class Claim implements Payload {
    private @Nullable Channel sender;
    private byte @Nullable [] data;
    long offerId;

    void bind(Channel from) {
        sender = from;
    }

    public Channel sender() {
        return Objects.requireNonNull(sender);
    }

    /** Null while the data are with the sender. */
    public byte @Nullable [] data() {
        return data;
    }

    @Override
    public long size() {
        return 0;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public void pack(long position, MemorySegment target, long targetOffset, long length) {
        throw new UnsupportedOperationException("A claim is never sent.");
    }

    /** An eager message comes in one piece. */
    @Override
    public void unpack(long position, MemorySegment source, long sourceOffset, long length) {
        data = source.asSlice(sourceOffset, length).toArray(ValueLayout.JAVA_BYTE);
    }
}
