package dev.floe.testing;

import dev.floe.engine.api.Payload;
import java.lang.foreign.MemorySegment;

/** A user's own payload: one segment, with the test's code before each call. */
public record HookedPayload(MemorySegment data, Runnable beforeSize, Runnable beforeCopy) implements Payload {
    public HookedPayload(MemorySegment data, Runnable hook) {
        this(data, hook, hook);
    }

    @Override
    public long size() {
        beforeSize.run();
        return data.byteSize();
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public void pack(long position, MemorySegment target, long targetOffset, long length) {
        beforeCopy.run();
        MemorySegment.copy(data, position, target, targetOffset, length);
    }

    @Override
    public void unpack(long position, MemorySegment source, long sourceOffset, long length) {
        beforeCopy.run();
        MemorySegment.copy(source, sourceOffset, data, position, length);
    }
}
