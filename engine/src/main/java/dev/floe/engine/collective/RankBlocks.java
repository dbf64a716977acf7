package dev.floe.engine.collective;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One stretch of memory for each rank. An instance is pointed at new memory for each use, to allocate nothing. */
final class RankBlocks {
    private final int count;
    private @Nullable List<MemorySegment> listed;
    private MemorySegment whole = MemorySegment.NULL;
    private long start;
    private long unit;
    private long unitsEach;
    private long longerParts;

    /** Starts with empty parts. */
    RankBlocks(int count) {
        this.count = count;
    }

    RankBlocks equal(MemorySegment segment, long partBytes) {
        return cut(segment, 0, count, partBytes);
    }

    /** Shares out whole units as evenly as can be; the first parts are the longer ones. */
    RankBlocks cut(MemorySegment segment, long offset, long units, long unitBytes) {
        listed = null;
        whole = segment;
        start = offset;
        unit = unitBytes;
        unitsEach = units / count;
        longerParts = units % count;
        return this;
    }

    RankBlocks list(List<MemorySegment> segments) {
        listed = segments;
        return this;
    }

    /** Lets go of the user's memory. */
    void clear() {
        listed = null;
        whole = MemorySegment.NULL;
    }

    MemorySegment segment(int index) {
        return listed == null ? whole : listed.get(index);
    }

    long offset(int index) {
        return listed == null ? start + (index * unitsEach + Math.min(index, longerParts)) * unit : 0;
    }

    long length(int index) {
        if (listed != null) return listed.get(index).byteSize();
        return (index < longerParts ? unitsEach + 1 : unitsEach) * unit;
    }

    /** The bytes in {@code parts} parts from {@code first} on, around the ring. */
    long length(int first, int parts) {
        long sum = 0;
        for (int i = 0; i < parts; i++) sum += length((first + i) % count);
        return sum;
    }

    void read(int index, MemorySegment target, long offset) {
        MemorySegment.copy(segment(index), offset(index), target, offset, length(index));
    }

    void write(int index, MemorySegment source, long offset) {
        MemorySegment.copy(source, offset, segment(index), offset(index), length(index));
    }
}
