package dev.floe.cli.launch;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.probes.os.Proc;
import java.time.Duration;
import java.util.Collection;

/** Ends processes that need not be children of this one, so that the kernel does not tell of their end. */
final class Descendants {
    private static final Duration POLL = Duration.ofMillis(10);

    /** A process dies only once it gets a CPU, and not at all while a file system holds it. */
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(5);

    private Descendants() {}

    static void kill(Collection<ProcessHandle> processes) {
        processes.forEach(ProcessHandle::destroyForcibly);
        awaitEnd(processes, TIME_TO_DIE);
    }

    static void awaitEnd(Collection<ProcessHandle> processes, Duration limit) {
        Deadline.after(limit).poll(POLL, () -> processes.stream().noneMatch(Descendants::runs));
    }

    /** Java counts a zombie as alive, and in a container nobody may ever reap it. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive()
                && Proc.identity(process.pid())
                        .filter(found -> found.liveness() != ProcessIdentity.Liveness.DEAD)
                        .isPresent();
    }
}
