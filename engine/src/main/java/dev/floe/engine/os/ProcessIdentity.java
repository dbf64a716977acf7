package dev.floe.engine.os;

import dev.floe.engine.api.FloeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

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
        return liveness(ProcessStatus.of(pid));
    }

    /** Takes the status of whichever process has the pid now. */
    public Liveness liveness(Optional<ProcessStatus> status) {
        if (!bootId.equals(SELF.bootId) || !pidNamespace.equals(SELF.pidNamespace)) return Liveness.UNKNOWN;
        if (status.isEmpty()) return Files.exists(Path.of("/proc/" + pid)) ? Liveness.UNKNOWN : Liveness.DEAD;
        if (status.get().startTicks() != startTicks || status.get().isDead()) return Liveness.DEAD;
        return status.get().isStopped() ? Liveness.STOPPED : Liveness.RUNNING;
    }

    private static ProcessIdentity readSelf() {
        try {
            return new ProcessIdentity(
                    Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString()),
                    ProcessStatus.of("self").startTicks(),
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip(),
                    Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString());
        } catch (IOException e) {
            Platform.require();
            throw new FloeException("Floe needs /proc, and cannot read it: " + e.getMessage(), e);
        }
    }

    /** The process that has this pid now. */
    public static ProcessIdentity of(long pid) throws IOException {
        return new ProcessIdentity(
                pid, ProcessStatus.of(Long.toString(pid)).startTicks(), SELF.bootId, SELF.pidNamespace);
    }
}
