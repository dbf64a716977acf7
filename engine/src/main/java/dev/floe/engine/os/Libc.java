package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.nio.file.Path;

/** The libc functions that several packages call. Others are looked up with {@link CFunction#libc}. */
public final class Libc {
    public static final CFunction OPEN = CFunction.libc("open");
    public static final CFunction READ = CFunction.libc("read");
    public static final CFunction WRITE = CFunction.libc("write");
    public static final CFunction MMAP = CFunction.libc("mmap");
    public static final CFunction MUNMAP = CFunction.libc("munmap");
    private static final CFunction CLOSE = CFunction.libc("close");

    public static final int O_RDWR = 2;
    public static final int O_NONBLOCK = 0x800;
    public static final int O_CLOEXEC = 0x80000;
    public static final int PROT_READ_WRITE = 3;
    public static final int MAP_PRIVATE_ANONYMOUS = 0x22;

    private Libc() {}

    /** Opens a file that subprocesses do not inherit. A new file is for its owner alone. */
    public static int open(Path path, int flags) throws OsException {
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom(path.toString()).address();
            return (int) OsException.check(OPEN.callInt(name, flags | O_CLOEXEC, 0600), "open " + path);
        }
    }

    public static void close(int descriptor) {
        CLOSE.callInt(descriptor);
    }

    /** Changes the environment that C code and the JVM's own subprocesses see. */
    public static void setenv(String name, String value, boolean replaces) {
        try (Arena arena = Arena.ofConfined()) {
            long key = arena.allocateFrom(name).address();
            CFunction.libc("setenv").callInt(key, arena.allocateFrom(value).address(), replaces ? 1 : 0);
        }
    }
}
