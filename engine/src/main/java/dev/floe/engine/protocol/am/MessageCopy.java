package dev.floe.engine.protocol.am;

import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Shows a handler a copy of some bytes. A view of the transport's own memory would crash the JVM if a handler kept it
 * past the peer's end; a kept copy merely changes.
 */
final class MessageCopy {
    private static final int MIN_BYTES = 64;

    private final int maxBytes;
    private final BitSet viewedSizes = new BitSet();
    private MemorySegment copy = MemorySegment.NULL;
    private @Nullable MemorySegment[] views = {};

    MessageCopy(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    MemorySegment show(MemorySegment source, long offset, int size) {
        MemorySegment view = size < views.length ? views[size] : null;
        if (view == null) view = addView(size);
        Raw.copy(source, offset, copy, 0, size);
        return view;
    }

    private MemorySegment addView(int size) {
        if (views.length == 0) views = new MemorySegment[maxBytes + 1];
        if (copy.byteSize() < Math.max(size, 1)) {
            drop();
            copy = Arena.ofAuto().allocate(Math.clamp(2L * size, MIN_BYTES, maxBytes), MIN_BYTES);
        }
        MemorySegment view = copy.asSlice(0, size).asReadOnly();
        views[size] = view;
        viewedSizes.set(size);
        return view;
    }

    /** Never writes this memory again if a pending send may read it. What a payload reads cannot be known. */
    void leaveTo(Operation send) {
        if (copy.byteSize() > 0 && (send.payload != null || send.segment.scope().equals(copy.scope()))) drop();
    }

    private void drop() {
        for (int size = viewedSizes.nextSetBit(0); size >= 0; size = viewedSizes.nextSetBit(size + 1))
            views[size] = null;
        viewedSizes.clear();
        copy = MemorySegment.NULL;
    }
}
