package dev.floe.engine.memory.buffer;

import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.SharedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Windows onto the file that holds a peer's buffers, through which a large message is copied just once. */
public final class PeerHeap implements AutoCloseable {
    private static final long WINDOW_BYTES = 256L << 20;
    private static final int MAX_WINDOWS = 4;
    private static final MemoryAccount WINDOWS = MemoryAccount.named("peers' buffers (address space)");

    // Oldest first.
    private final List<Extent> windows = new ArrayList<>(MAX_WINDOWS);

    /**
     * The address at which a range of the file can be read until the next call.
     *
     * @throws IOException if the system denies it, or the range is not there
     */
    public long map(long pid, int descriptor, long inode, long offset, long length) throws IOException {
        for (int i = 0; i < windows.size(); i++) {
            Extent window = windows.get(i);
            if (offset >= window.fileOffset() && length <= window.fileOffset() + window.bytes() - offset) {
                return window.address() + offset - window.fileOffset();
            }
        }
        try (SharedFile file = HeapFile.openOf(pid, descriptor)) {
            if (file == null || file.inode() != inode) throw new IOException("its process is not visible from here");
            long size = file.size();
            if (offset < 0 || length > size - offset) throw new IOException("the range lies outside its buffers");
            long start = offset & -WINDOW_BYTES;
            long bytes = Math.min(size, Raw.alignUp(offset + length, WINDOW_BYTES)) - start;
            long address = file.map(start, bytes, false);
            if (windows.size() == MAX_WINDOWS) dropOldest();
            windows.add(new Extent(address, bytes, start, 0));
            WINDOWS.add(bytes);
            return address + offset - start;
        }
    }

    private void dropOldest() {
        Extent window = windows.removeFirst();
        SharedFile.unmap(window.address(), window.bytes());
        WINDOWS.remove(window.bytes());
    }

    @Override
    public void close() {
        while (!windows.isEmpty()) dropOldest();
    }
}
