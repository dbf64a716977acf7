package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A payload gathered from, or scattered to, several segments. */
final class SegmentList implements Payload {
    private final MemorySegment[] segments;
    private final long[] starts;
    private final boolean readOnly;

    SegmentList(List<MemorySegment> parts) {
        segments = parts.stream().filter(part -> part.byteSize() > 0).toArray(MemorySegment[]::new);
        starts = new long[segments.length + 1];
        for (int i = 0; i < segments.length; i++) starts[i + 1] = Math.addExact(starts[i], segments[i].byteSize());
        readOnly = Arrays.stream(segments).anyMatch(MemorySegment::isReadOnly);
    }

    @Override
    public long size() {
        return starts[segments.length];
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public void pack(long position, MemorySegment target, long targetOffset, long length) {
        copy(position, target, targetOffset, length, true);
    }

    @Override
    public void unpack(long position, MemorySegment source, long sourceOffset, long length) {
        copy(position, source, sourceOffset, length, false);
    }

    private void copy(long position, MemorySegment flat, long flatOffset, long length, boolean toFlat) {
        Objects.checkFromIndexSize(position, length, size());
        int found = Arrays.binarySearch(starts, position);
        int index = found >= 0 ? found : -found - 2;
        for (long done = 0; done < length; index++) {
            long offset = position + done - starts[index];
            long count = Math.min(length - done, segments[index].byteSize() - offset);
            if (toFlat) MemorySegment.copy(segments[index], offset, flat, flatOffset + done, count);
            else MemorySegment.copy(flat, flatOffset + done, segments[index], offset, count);
            done += count;
        }
    }
}
