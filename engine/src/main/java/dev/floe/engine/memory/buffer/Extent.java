package dev.floe.engine.memory.buffer;

/**
 * A stretch of a {@link Heap}.
 *
 * @param fileOffset where peers find it in the heap's file, or {@link #PRIVATE}
 * @param fenceBytes the length of the guard page on each side, or 0
 */
public record Extent(long address, long bytes, long fileOffset, long fenceBytes) {
    public static final long PRIVATE = -1;

    long end() {
        return address + bytes;
    }

    public long fileOffsetOf(long inside) {
        return fileOffset == PRIVATE ? PRIVATE : fileOffset + inside - address;
    }

    public Extent slice(long offset, long length) {
        return new Extent(address + offset, length, fileOffsetOf(address + offset), 0);
    }
}
