package dev.floe.engine.os;

import dev.floe.engine.api.FloeException;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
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

    /** Bytes from the kernel's random generator, which is ready much sooner than {@code SecureRandom}. */
    public static byte[] randomBytes(int count) {
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            byte[] bytes = new byte[count];
            new DataInputStream(random).readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new FloeException("Floe needs /dev/urandom, and cannot read it: " + e.getMessage(), e);
        }
    }
}
