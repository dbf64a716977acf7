package dev.floe.engine.os;

import dev.floe.engine.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that processes map. Its pages are reserved before use, so a full file system is an error, not a SIGBUS. */
public final class SharedFile implements AutoCloseable {
    private static final CFunction FALLOCATE = CFunction.libc("posix_fallocate");
    private static final CFunction TRUNCATE = CFunction.libc("ftruncate");
    private static final CFunction SEEK = CFunction.libc("lseek");
    private static final int O_CREATE_NEW = 0x40 | 0x80;
    private static final int O_TMPFILE = 0x400000 | (Platform.X86 ? 0x10000 : 0x4000);
    private static final int MAP_SHARED = 1;
    private static final int MAP_POPULATE = 0x8000;
    private static final int SEEK_END = 2;

    private final int descriptor;
    private final Path folder;

    private SharedFile(int descriptor, Path folder) {
        this.descriptor = descriptor;
        this.folder = folder;
    }

    public static SharedFile create(Path folder, String name) throws OsException {
        return new SharedFile(Libc.open(folder.resolve(name), Libc.O_RDWR | O_CREATE_NEW), folder);
    }

    /** A reserved file with no name, which vanishes with its last user however that user ends. */
    public static SharedFile unnamed(Path folder, long bytes) throws OsException {
        SharedFile file = new SharedFile(Libc.open(folder, Libc.O_RDWR | O_TMPFILE), folder);
        try {
            file.reserve(0, bytes);
            return file;
        } catch (OsException e) {
            file.close();
            throw e;
        }
    }

    /** Takes over a descriptor that another process made. */
    public static SharedFile adopt(int descriptor) {
        return new SharedFile(descriptor, Path.of("/proc/self/fd/" + descriptor));
    }

    public int descriptor() {
        return descriptor;
    }

    public long size() throws OsException {
        return OsException.check(SEEK.callLong(descriptor, 0, SEEK_END), "measure a shared file");
    }

    /** Names the file for a peer, in whose namespace this process's pid may mean another one. */
    public long inode() throws IOException {
        return (Long) Files.getAttribute(Path.of("/proc/self/fd/" + descriptor), "unix:ino");
    }

    /** Sets the length without reserving anything. */
    public void resize(long bytes) throws OsException {
        OsException.check(TRUNCATE.callInt(descriptor, bytes), "resize a file in " + folder);
    }

    public void reserve(long offset, long bytes) throws OsException {
        int errno;
        do {
            errno = FALLOCATE.callInt(descriptor, offset, bytes);
        } while (errno == Errno.EINTR);
        if (errno == Errno.ENOSPC) {
            throw new OsException(
                    errno,
                    folder + " is full: " + bytes + " bytes needed, "
                            + folder.toFile().getUsableSpace() + " free");
        }
        OsException.check(-errno, "reserve " + Text.bytes(bytes) + " in " + folder);
    }

    /** Maps a range and gives its address. Only a reserved range may be populated or touched. */
    public long map(long offset, long bytes, boolean populate) throws OsException {
        int flags = MAP_SHARED | (populate ? MAP_POPULATE : 0);
        return OsException.check(
                Libc.MMAP.callLong(0, bytes, Libc.PROT_READ_WRITE, flags, descriptor, offset),
                "map " + Text.bytes(bytes));
    }

    public static void unmap(long address, long bytes) {
        Libc.MUNMAP.callInt(address, bytes);
    }

    /** Closes the descriptor. Mappings stay valid. */
    @Override
    public void close() {
        Libc.close(descriptor);
    }
}
