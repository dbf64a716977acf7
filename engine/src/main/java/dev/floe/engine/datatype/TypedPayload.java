package dev.floe.engine.datatype;

import dev.floe.engine.api.Payload;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A plan over a segment that is known to hold all of it. */
final class TypedPayload implements Payload {
    private final MemorySegment memory;
    private final long start;
    private final Plan plan;
    // Saves a look-up. Threads may race on it: a copier is safe to publish so, and is checked before each use.
    private @Nullable Copier last;

    TypedPayload(MemorySegment memory, long start, Plan plan) {
        this.memory = memory;
        this.start = start;
        this.plan = plan;
    }

    @Override
    public long size() {
        return plan.size;
    }

    @Override
    public boolean isReadOnly() {
        return memory.isReadOnly();
    }

    @Override
    public void pack(long position, MemorySegment target, long targetOffset, long length) {
        copy(position, target, targetOffset, length, true);
    }

    @Override
    public void unpack(long position, MemorySegment source, long sourceOffset, long length) {
        copy(position, source, sourceOffset, length, false);
    }

    private void copy(long position, MemorySegment flat, long flatAt, long length, boolean packing) {
        Objects.checkFromIndexSize(position, length, plan.size);
        Objects.checkFromIndexSize(flatAt, length, flat.byteSize());
        if (length == 0) return;
        Copier copier = packing ? copier(memory, flat) : copier(flat, memory);
        plan.copy(memory, start, flat, flatAt, position, length, packing, copier);
    }

    private Copier copier(MemorySegment from, MemorySegment to) {
        Copier copier = last;
        if (copier == null || !copier.serves(from, to)) {
            copier = Copier.between(from, to);
            last = copier;
        }
        return copier;
    }
}
