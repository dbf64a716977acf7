package dev.floe.engine.memory.buffer;

import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.SharedFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Windows onto the file that holds a peer's buffers, through which a large message is copied just once. */
public final class PeerHeap implements AutoCloseable {
    private static final long WINDOW_BYTES = 256L << 20;
    private static final MemoryAccount WINDOWS = MemoryAccount.named("peers' buffers (address space)");

    private final @Nullable Extent[] windows = new Extent[4];
    private int oldest;

    /**
     * The address at which a range of the file can be read until the next call.
     *
     * @throws IOException if the system denies it, or the range is not there
     */
    public long map(long pid, int descriptor, long inode, long offset, long length) throws IOException {
        for (Extent window : windows) {
            if (window != null
                    && offset >= window.fileOffset()
                    && length <= window.fileOffset() + window.bytes() - offset) {
                return window.address() + offset - window.fileOffset();
            }
        }
        try (SharedFile file = HeapFile.openOf(pid, descriptor)) {
            if (file == null || HeapLocation.inodeOf(file.descriptor()) != inode)
                throw new IOException("its process is not visible from here");
            long size = file.size();
            if (offset < 0 || length > size - offset) throw new IOException("the range lies outside its buffers");
            long start = offset & -WINDOW_BYTES;
            long bytes = Math.min(size, Raw.alignUp(offset + length, WINDOW_BYTES)) - start;
            long address = file.map(start, bytes, false);
            drop(oldest);
            windows[oldest] = new Extent(address, bytes, start, 0);
            oldest = (oldest + 1) % windows.length;
            WINDOWS.add(bytes);
            return address + offset - start;
        }
    }

    private void drop(int index) {
        Extent window = windows[index];
        if (window == null) return;
        windows[index] = null;
        SharedFile.unmap(window.address(), window.bytes());
        WINDOWS.remove(window.bytes());
    }

    @Override
    public void close() {
        for (int i = 0; i < windows.length; i++) drop(i);
    }
}
