package dev.floe.probes.host;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.CpuList;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Locale;
import java.util.OptionalDouble;

/** The limits on locked memory, descriptors and CPUs. */
final class LimitCheckups {
    private static final long LOCK_BYTES = 32 << 20;
    private static final int WANTED_DESCRIPTORS = 4096;
    private static final int F_DUPFD_CLOEXEC = 1030;

    private LimitCheckups() {}

    static Checkup lockedMemory() {
        long limit = Host.limit(ProcessHandle.current().pid(), "Max locked memory");
        String stated = "the limit is " + (limit == Long.MAX_VALUE ? "unlimited" : Text.bytes(limit));
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(LOCK_BYTES).address();
            OsException.check(
                    CFunction.libc("mlock").callInt(address, LOCK_BYTES), "cannot lock " + Text.bytes(LOCK_BYTES));
            CFunction.libc("munlock").callInt(address, LOCK_BYTES);
            stated = "locked " + Text.bytes(LOCK_BYTES) + "; " + stated;
            if (limit < LOCK_BYTES) stated += ", which a privileged process may exceed";
            if (limit == Long.MAX_VALUE || Host.rdmaDevices().isEmpty()) return Checkup.ok("locked memory", stated);
        } catch (OsException e) {
            stated = e.getMessage() + "; " + stated;
        }
        String cure =
                "Run 'ulimit -l unlimited', after raising memlock in /etc/security/limits.conf; or docker run --ulimit memlock=-1.";
        return Host.rdmaDevices().isEmpty()
                ? Checkup.note("locked memory", stated + ". Only RDMA needs it, and this host has no such device", cure)
                : Checkup.warning("locked memory", stated + ". RDMA fails to register large buffers", cure);
    }

    static Checkup descriptors() {
        ProcessHandle self = ProcessHandle.current();
        long limit = Host.limit(self.pid(), "Max open files");
        if (!canHave(WANTED_DESCRIPTORS)) {
            return Checkup.warning(
                    "descriptors",
                    "at most " + limit + " can be open, and TCP takes one or two for each peer",
                    "Raise nofile in /etc/security/limits.conf, or use docker run --ulimit nofile=65536.");
        }
        // A JVM raises its own soft limit, but an MPI job inherits the shell's.
        long inherited = Host.limit(self.parent().orElse(self).pid(), "Max open files");
        return inherited < WANTED_DESCRIPTORS
                ? Checkup.note(
                        "descriptors",
                        "Floe may open " + limit + ", but native programs only " + inherited,
                        "Run 'ulimit -n " + limit + "' before a large MPI job.")
                : Checkup.ok("descriptors", "opened number " + WANTED_DESCRIPTORS + "; the limit is " + limit);
    }

    private static boolean canHave(int count) {
        try {
            int descriptor = Libc.open(Path.of("/dev/null"), Libc.O_RDWR);
            int highest = CFunction.libc("fcntl").callInt(descriptor, F_DUPFD_CLOEXEC, count - 1);
            Libc.close(descriptor);
            if (highest >= 0) Libc.close(highest);
            return highest >= 0;
        } catch (OsException noneLeft) {
            return false;
        }
    }

    static Checkup cpus(String online, String allowed, OptionalDouble quota) {
        int count = CpuList.parse(allowed).cardinality();
        String usable = count + " of " + CpuList.parse(online).cardinality() + " may be used (" + allowed + ")";
        if (quota.isPresent() && quota.getAsDouble() < count) {
            return Checkup.warning(
                    "CPUs",
                    usable
                            + String.format(
                                    Locale.ROOT,
                                    ", but the cgroup grants the time of only %.1f, so polling ranks get throttled",
                                    quota.getAsDouble()),
                    "Start no more ranks than that, or limit the container with --cpuset-cpus instead of --cpus.");
        }
        if (count == 1) {
            return Checkup.warning(
                    "CPUs",
                    usable + ", so ranks, the JIT and the collector take turns",
                    "Give the job more: mpirun --bind-to none, srun --cpus-per-task, or a wider taskset.");
        }
        return Checkup.ok("CPUs", usable);
    }
}
