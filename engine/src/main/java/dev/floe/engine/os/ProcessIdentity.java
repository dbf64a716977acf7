package dev.floe.engine.os;

import dev.floe.engine.api.FloeException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Names one process for good: a pid alone can come back, and means nothing after a reboot or in another container.
 *
 * @param startTicks when it started, in clock ticks since boot
 */
public record ProcessIdentity(long pid, long startTicks, String bootId, String pidNamespace) {
    private static final ProcessIdentity SELF = readSelf();

    /** What {@code /proc} says of a process. */
    public enum Liveness {
        RUNNING,
        /** Held by a signal or a debugger. */
        STOPPED,
        DEAD,
        /** It belongs to another boot, host or pid namespace, so nothing can be proved from here. */
        UNKNOWN
    }

    public static ProcessIdentity self() {
        return SELF;
    }

    public Liveness liveness() {
        if (!bootId.equals(SELF.bootId) || !pidNamespace.equals(SELF.pidNamespace)) return Liveness.UNKNOWN;
        String[] status;
        try {
            status = statusFields(Long.toString(pid));
        } catch (IOException e) {
            return Files.exists(Path.of("/proc/" + pid)) ? Liveness.UNKNOWN : Liveness.DEAD;
        }
        if (startTicks(status) != startTicks) return Liveness.DEAD;
        return switch (status[0]) {
            case "Z", "X" -> Liveness.DEAD;
            case "T", "t" -> Liveness.STOPPED;
            default -> Liveness.RUNNING;
        };
    }

    private static ProcessIdentity readSelf() {
        try {
            return new ProcessIdentity(
                    Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString()),
                    startTicks(statusFields("self")),
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip(),
                    Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString());
        } catch (IOException e) {
            Platform.require();
            throw new FloeException("Floe needs /proc, and cannot read it: " + e.getMessage(), e);
        }
    }

    /** The process that has this pid now. */
    public static ProcessIdentity of(long pid) throws IOException {
        return new ProcessIdentity(pid, startTicks(statusFields(Long.toString(pid))), SELF.bootId, SELF.pidNamespace);
    }

    /** The fields of {@code /proc/PID/stat} after the command's name, which may hold spaces and brackets. */
    public static String[] statusFields(String process) throws IOException {
        String line = Files.readString(Path.of("/proc", process, "stat"), StandardCharsets.ISO_8859_1);
        int nameEnd = line.lastIndexOf(')');
        if (nameEnd < 0) throw new EOFException("the process ended while it was read");
        return line.substring(nameEnd + 2).split(" ");
    }

    private static long startTicks(String[] status) {
        return Long.parseLong(status[19]);
    }
}
