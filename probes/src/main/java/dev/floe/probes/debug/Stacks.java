package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.ControlSocket;
import dev.floe.engine.control.Verbs;
import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.schema.StackSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.control.Control;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import dev.floe.probes.model.Wait;
import dev.floe.probes.os.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Collects the stacks of ranks, each in the way that its phase allows. */
public final class Stacks {
    // A debugger takes much memory.
    static final int MAX_AT_ONCE = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private Stacks() {}

    /** Reads processes of this host. */
    public static List<RankStacks> collect(List<ProcessState> processes) {
        return Parallel.map(processes, MAX_AT_ONCE, process -> stored(new ProcessState(withStacks(process))));
    }

    /** Gives the readings of processes of this host with their stacks in them, for a snapshot to store. */
    public static List<Reading> readingsWithStacks(List<ProcessState> processes) {
        return Parallel.map(processes, MAX_AT_ONCE, Stacks::withStacks);
    }

    /** Whether a reading holds stacks, or the reason why it has none. */
    public static boolean wereTried(ProcessState process) {
        return !process.rows(StackSchema.TABLE).isEmpty();
    }

    private static Reading withStacks(ProcessState process) {
        try {
            return process.isNative() ? ofNative(process) : ofJvm(process);
        } catch (IOException | FloeException e) {
            return fromWaits(process, String.valueOf(e.getMessage()));
        }
    }

    private static Reading ofNative(ProcessState process) throws IOException {
        try {
            return NativeStacks.read(process);
        } catch (FloeException e) {
            List<ThreadStack> atFault = NativeStacks.atFault(process);
            if (atFault.isEmpty()) throw e;
            String note = RankControl.isAlive(process)
                    ? e.getMessage() + " Only its failing thread is known"
                    : "as it was at its fault";
            return withStacks(process.reading(), note, atFault.getFirst().name(), atFault);
        }
    }

    static Reading withStacks(Reading reading, String note, String faultingThread, List<ThreadStack> threads) {
        List<RowImage> rows = new ArrayList<>(
                List.of(RowImage.EMPTY.with(StackSchema.NOTE, note).with(StackSchema.FAULTING, faultingThread)));
        for (ThreadStack thread : threads)
            rows.add(RowImage.EMPTY.with(StackSchema.DUMP, ThreadStack.format(List.of(thread))));
        return reading.withTable(StackSchema.TABLE, rows);
    }

    /** Gives what a reading holds, for a snapshot or another host. */
    public static RankStacks stored(ProcessState process) {
        if (!wereTried(process)) return stored(new ProcessState(fromWaits(process, "no stacks were saved")));
        List<RowImage> rows = process.rows(StackSchema.TABLE);
        List<ThreadStack> threads = rows.stream()
                .flatMap(row -> ThreadStack.parse(row.text(StackSchema.DUMP)).stream())
                .toList();
        RowImage head = rows.getFirst();
        String faulting =
                faultingThread(process, !head.text(StackSchema.FAULTING).isEmpty());
        return new RankStacks(
                process.rank(), process.pid(), process.phase().label(), faulting, head.text(StackSchema.NOTE), threads);
    }

    private static Reading ofJvm(ProcessState process) throws IOException {
        List<ThreadStack> saved = saved(process.path());
        if (!saved.isEmpty() && isInFaultHandler(process))
            return withStacks(process.reading(), "", faultingThread(process, true), saved);
        if (process.phase() == Phase.RUNNING)
            return result(process, "", withUnlistedWaits(process, ofRunning(process)));
        if (process.phase() == Phase.STOPPED) return result(process, "", Jhsdb.stacks(process));
        if (saved.isEmpty()) return fromWaits(process, "it left no stacks");
        return result(process, process.phase() == Phase.FROZEN ? "" : "as they were at its fault", saved);
    }

    // The snapshot action reads a rank in this state, whose live stack shows the handler and not the fault.
    private static boolean isInFaultHandler(ProcessState process) {
        return process.phase() == Phase.RUNNING && Files.exists(process.companion(CompanionFiles.BUSY));
    }

    private static List<ThreadStack> ofRunning(ProcessState process) throws IOException {
        if (!Files.exists(ControlSocket.beside(process.path()))) return Jhsdb.stacks(process);
        try {
            List<String> reply = Control.call(process, PATIENCE, Verbs.STACKS);
            return ThreadStack.parse(String.join("", reply));
        } catch (FloeException silent) {
            return Jhsdb.stacks(process);
        }
    }

    static List<ThreadStack> saved(Path stateFile) throws IOException {
        Path file = FloeDirectory.companion(stateFile, CompanionFiles.STACKS);
        return Files.exists(file) ? ThreadStack.parse(Files.readString(file)) : List.of();
    }

    /** A thread that waits has written its call into the state file, even a virtual one, which dumps leave out. */
    private static List<ThreadStack> withUnlistedWaits(ProcessState process, List<ThreadStack> listed) {
        List<ThreadStack> threads = new ArrayList<>(listed);
        for (Wait wait : process.waits()) {
            if (!wait.site().isEmpty()
                    && listed.stream().noneMatch(thread -> thread.name().equals(wait.thread()))) {
                String call = process.isNative() ? wait.call() : "(waiting in " + wait.call() + ")";
                threads.add(new ThreadStack(wait.thread(), List.of(call, wait.site())));
            }
        }
        return threads;
    }

    private static Reading fromWaits(ProcessState process, String why) {
        List<ThreadStack> threads = withUnlistedWaits(process, List.of());
        return result(process, threads.isEmpty() ? why : why + "; only its waits are known", threads);
    }

    private static Reading result(ProcessState process, String note, List<ThreadStack> threads) {
        return withStacks(process.reading(), note, faultingThread(process, false), threads);
    }

    private static String faultingThread(ProcessState process, boolean inHandler) {
        boolean atFault = inHandler || process.phase() == Phase.FROZEN || process.phase() == Phase.DEAD;
        return atFault && !process.faults().isEmpty()
                ? process.faults().getLast().thread()
                : "";
    }
}
