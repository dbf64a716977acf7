package dev.floe.engine.memory.region;

import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.memory.MemoryAccount;
import dev.floe.engine.memory.buffer.Extent;
import dev.floe.engine.memory.buffer.HeapFile;
import dev.floe.engine.memory.cache.Pages;
import dev.floe.engine.memory.hook.MemoryEvents;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.SharedFile;
import dev.floe.engine.text.Log;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A region of a process on this host and its {@link RegionRefcount}, mapped into this one. */
public final class PeerMapping implements AutoCloseable {
    private static final String ACCOUNT = "peers' regions";
    // Two for each region. The JVM dies if the process runs out of mappings, of which it usually may have 65,530.
    private static final int MAX_MAPPINGS = 2 * 8192;

    private final List<Extent> pages = new ArrayList<>(2);
    private long refcount;
    private long address;

    private PeerMapping() {}

    /**
     * Maps the key's region, or gives null if it is not there to be mapped, as after its revocation.
     *
     * @throws IOException if the system denies it
     */
    public static @Nullable PeerMapping open(RegionKey key) throws IOException {
        if (MemoryAccount.named(ACCOUNT).blocks() >= MAX_MAPPINGS) {
            throw new IOException(MAX_MAPPINGS / 2 + " remote regions are open already");
        }
        PeerMapping mapping = new PeerMapping();
        try (SharedFile file = HeapFile.openOf(key.pid(), key.descriptor())) {
            if (file == null) return null;
            if (key.refcountOffset() % RegionRefcount.BYTES == 0)
                mapping.refcount = mapping.map(file, key.refcountOffset(), RegionRefcount.BYTES);
            if (mapping.refcount != 0)
                mapping.address = mapping.map(file, RegionRefcount.locate(mapping.refcount, key), key.length());
        } finally {
            if (mapping.address == 0) mapping.close();
        }
        return mapping.address == 0 ? null : mapping;
    }

    /** Says, once, that a peer's memory cannot be mapped. */
    public static void warnOfDenial(String peer, IOException cause) {
        Log.warnOnce(
                "direct access",
                "the memory of " + peer + " cannot be mapped (" + cause + "), so it is reached through"
                        + " messages. Set memory_share=false to silence this.");
    }

    public long refcount() {
        return refcount;
    }

    public long address() {
        return address;
    }

    @Override
    public void close() {
        while (!pages.isEmpty()) {
            Extent extent = pages.removeLast();
            SharedFile.unmap(extent.address(), extent.bytes());
            MemoryAccount.named(ACCOUNT).remove(extent.bytes());
            MemoryEvents.announce(MemoryEvent.Kind.UNMAP, ACCOUNT, extent.address(), extent.bytes());
        }
    }

    /** Gives 0 for a range outside the file, where a touch would be a SIGBUS. */
    private long map(SharedFile file, long offset, long bytes) throws OsException {
        if (offset < 0 || bytes > file.size() - offset) return 0;
        long first = offset & -Pages.BYTES;
        long size = Raw.alignUp(offset + bytes, Pages.BYTES) - first;
        long start = file.map(first, size, false);
        pages.add(new Extent(start, size, first, 0));
        MemoryAccount.named(ACCOUNT).add(size);
        MemoryEvents.announce(MemoryEvent.Kind.MAP, ACCOUNT, start, size);
        return start + offset - first;
    }
}
