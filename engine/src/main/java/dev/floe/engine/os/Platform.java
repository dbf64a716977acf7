package dev.floe.engine.os;

import dev.floe.engine.api.FloeException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The machines that the engine runs on. */
public final class Platform {
    public static final boolean X86 = System.getProperty("os.arch").equals("amd64");

    /** The largest page size of the supported machines; mappings and file offsets align to it. */
    public static final long PAGE_ALIGNMENT = X86 ? 4096 : 65_536;

    private Platform() {}

    /** Refuses a machine whose system calls the engine does not know. */
    public static void require() {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        if (!system.equals("Linux") || !(X86 || architecture.equals("aarch64"))) {
            throw new FloeException("Floe's engine needs Linux on x86-64 or AArch64, and this is " + system + " on "
                    + architecture + ". 'floe triage' and 'floe report' work anywhere.");
        }
    }

    public static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return "localhost";
        }
    }

    /** The effective user id of this process. */
    public static int userId() {
        try {
            return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        } catch (IOException e) {
            throw new FloeException("Floe needs /proc, and cannot read it: " + e.getMessage(), e);
        }
    }

    /** Bytes from the kernel's random generator, which is ready much sooner than {@code SecureRandom}. It takes no descriptor. */
    public static byte[] randomBytes(int count) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(count);
            for (long done = 0; done < count; ) {
                long result = CFunction.libc("getrandom").callLong(bytes.address() + done, count - done, 0);
                if (result != -Errno.EINTR) done += OsException.check(result, "getrandom");
            }
            return bytes.toArray(ValueLayout.JAVA_BYTE);
        } catch (OsException e) {
            throw new FloeException("Floe needs the kernel's random numbers: " + e.getMessage(), e);
        }
    }

    public static long randomLong() {
        return ByteBuffer.wrap(randomBytes(Long.BYTES)).getLong();
    }
}
