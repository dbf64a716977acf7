package dev.floe.engine.memory.buffer;

import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.memory.cache.Pages;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.SharedFile;
import dev.floe.engine.text.Log;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The mappings behind a worker's buffers. They are parts of one file in memory, which a peer of the same user can open
 * through {@code /proc}. The file is on no mount, so buffers never compete with the transport for {@code /dev/shm}, and
 * it vanishes with its last user. Where it cannot be had, the memory is private.
 */
public final class HeapFile implements AutoCloseable {
    public static final String NAME = "floe-buffers";

    private static final CFunction SYSCALL = CFunction.libc("syscall");
    private static final CFunction PROTECT = CFunction.libc("mprotect");
    private static final CFunction FALLOCATE = CFunction.libc("fallocate");
    private static final int MEMFD_CREATE = Platform.X86 ? 319 : 279;
    private static final int MFD_CLOEXEC = 1;
    private static final int MAP_SHARED_FIXED = 0x11;
    private static final int PUNCH_HOLE_KEEP_SIZE = 3;

    private final @Nullable SharedFile file = MemoryVariables.SHARE.get() ? create() : null;
    private final boolean mustReserve = overcommitIsStrict();
    // Offsets are never used twice, so a peer's old mapping never shows newer memory.
    private long length;

    int descriptor() {
        return file == null ? -1 : file.descriptor();
    }

    /** Opens another process's file, or gives null if that descriptor is not one. */
    public static @Nullable SharedFile openOf(long pid, int descriptor) throws IOException {
        Path link = Path.of("/proc/" + pid + "/fd/" + descriptor);
        try {
            if (!Files.readSymbolicLink(link).toString().startsWith("/memfd:" + NAME)) return null;
        } catch (NoSuchFileException _) {
            return null;
        }
        return SharedFile.adopt(Libc.open(link, Libc.O_RDWR));
    }

    /** Maps zeroed pages, between two guard pages if asked. */
    Extent map(long bytes, boolean fenced) throws OsException {
        long size = Raw.alignUp(bytes, Pages.BYTES);
        long fence = fenced ? Pages.BYTES : 0;
        // The kernel refuses an absurd size only for private memory, so that comes first.
        long address = fence
                + OsException.check(
                        Libc.MMAP.callLong(
                                0, size + 2 * fence, Libc.PROT_READ_WRITE, Libc.MAP_PRIVATE_ANONYMOUS, -1, 0),
                        "mmap");
        if (fenced) {
            PROTECT.callInt(address - fence, fence, 0);
            PROTECT.callInt(address + size, fence, 0);
        }
        if (!extend(size)) return new Extent(address, size, Extent.PRIVATE, fence);
        Extent extent = new Extent(address, size, length, fence);
        length += size;
        long result = Libc.MMAP.callLong(
                address, size, Libc.PROT_READ_WRITE, MAP_SHARED_FIXED, descriptor(), extent.fileOffset());
        if (result < 0) unmap(extent);
        OsException.check(result, "mmap");
        return extent;
    }

    /** Gives the pages back to the system, also those that a peer still maps. */
    void unmap(Extent extent) {
        SharedFile.unmap(extent.address() - extent.fenceBytes(), extent.bytes() + 2 * extent.fenceBytes());
        if (extent.fileOffset() != Extent.PRIVATE) {
            FALLOCATE.callInt(descriptor(), PUNCH_HOLE_KEEP_SIZE, extent.fileOffset(), extent.bytes());
        }
    }

    @Override
    public void close() {
        if (file != null) file.close();
    }

    private boolean extend(long bytes) {
        if (file == null) return false;
        try {
            file.resize(length + bytes);
            if (mustReserve) file.reserve(length, bytes);
            return true;
        } catch (OsException e) {
            warnOfPrivacy(Errno.describe(e.errno()));
            return false;
        }
    }

    private static @Nullable SharedFile create() {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor =
                    SYSCALL.callInt(MEMFD_CREATE, arena.allocateFrom(NAME).address(), MFD_CLOEXEC);
            if (descriptor >= 0) return SharedFile.adopt(descriptor);
            warnOfPrivacy(Errno.describe(-descriptor));
            return null;
        }
    }

    // Under strict accounting, a page that was not reserved can fail with SIGBUS when it is first touched.
    private static boolean overcommitIsStrict() {
        try {
            return Files.readString(Path.of("/proc/sys/vm/overcommit_memory")).startsWith("2");
        } catch (IOException _) {
            return false;
        }
    }

    private static void warnOfPrivacy(String cause) {
        Log.warnOnce(
                "private buffers",
                "buffers cannot be shared (" + cause + "), so peers reach them through messages."
                        + " Set memory_share=false to silence this.");
    }
}
