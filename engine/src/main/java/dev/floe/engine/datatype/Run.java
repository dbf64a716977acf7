package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;

/** Adjacent bytes. */
final class Run extends Plan {
    static final Run EMPTY = new Run(0);

    Run(long size) {
        super(size, 0, size);
    }

    @Override
    void copy(
            MemorySegment memory,
            long at,
            MemorySegment flat,
            long flatAt,
            long position,
            long length,
            boolean packing,
            Copier copier) {
        if (packing) copier.block(memory, at + position, flat, flatAt, length);
        else copier.block(flat, flatAt, memory, at + position, length);
    }

    @Override
    void copyEach(
            MemorySegment memory,
            long at,
            long stride,
            MemorySegment flat,
            long flatAt,
            long flatStride,
            int count,
            boolean packing,
            Copier copier) {
        if (packing) copier.strided(memory, at, stride, 0, flat, flatAt, flatStride, 0, 1, count, size);
        else copier.strided(flat, flatAt, flatStride, 0, memory, at, stride, 0, 1, count, size);
    }
}
