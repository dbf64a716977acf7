package dev.floe.probes.debug;

import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.ProcessIdentity.Liveness;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.StateReader;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Resumes and ends processes of this host. */
public final class RankControl {
    private static final Duration TIME_TO_OBEY = Duration.ofSeconds(3);

    private RankControl() {}

    /** Lets a frozen process's fault take its normal course. False when it was not frozen. */
    public static boolean resume(ProcessState process) throws IOException {
        if (process.isUnwatched()
                || !isAlive(process)
                || !Files.deleteIfExists(process.companion(CompanionFiles.FROZEN))) {
            return false;
        }
        // So that the next command does not find it frozen still. A new marker means that it has frozen again.
        await(
                TIME_TO_OBEY,
                () -> !isAlive(process)
                        || FaultReader.isFrozen(process.path())
                        || StateReader.read(process.path()).process().number(ProcessSchema.FROZEN) == 0);
        return true;
    }

    /**
     * Ends processes. A running one first gets SIGTERM and a moment to obey; a frozen or stopped one could not.
     *
     * @return those that still live
     */
    public static List<ProcessState> kill(List<ProcessState> processes) {
        for (ProcessState process : processes) signal(process, process.phase() != Phase.RUNNING);
        await(TIME_TO_OBEY, () -> processes.stream().noneMatch(RankControl::isAlive));
        for (ProcessState process : processes) signal(process, true);
        await(TIME_TO_OBEY, () -> processes.stream().noneMatch(RankControl::isAlive));
        return processes.stream().filter(RankControl::isAlive).toList();
    }

    /** Whether the pid still belongs to that very process. */
    public static boolean isAlive(ProcessState process) {
        Liveness liveness = process.identity().liveness();
        return liveness == Liveness.RUNNING || liveness == Liveness.STOPPED;
    }

    private static void signal(ProcessState process, boolean force) {
        if (!isAlive(process)) return;
        ProcessHandle.of(process.pid()).ifPresent(force ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
    }

    static boolean await(Duration limit, BooleanSupplier condition) {
        Deadline deadline = Deadline.after(limit);
        while (!condition.getAsBoolean()) {
            if (deadline.hasPassed()) return false;
            LockSupport.parkNanos(20_000_000);
        }
        return true;
    }
}
