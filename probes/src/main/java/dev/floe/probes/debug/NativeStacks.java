package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.library.NativeProcess;
import dev.floe.probes.os.SideBySide;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Collects the stacks of UCX and MPI processes through gdb. */
public final class NativeStacks {
    private NativeStacks() {}

    /** A process to which no launcher gave a rank is numbered by its place in the list. */
    public static List<RankStacks> collect(List<NativeProcess> processes) {
        Gdb gdb = new Gdb();
        return SideBySide.map(processes, Stacks.MOST_AT_ONCE, process -> {
            int rank = process.rank() != null ? process.rank() : processes.indexOf(process);
            try {
                return stacks(process, rank, gdb.threads(process.pid()));
            } catch (IOException | FloeException e) {
                return new RankStacks(
                        rank, process.pid(), process.phase(), "", String.valueOf(e.getMessage()), List.of());
            }
        });
    }

    private static RankStacks stacks(NativeProcess process, int rank, List<NativeThread> threads) {
        List<ThreadStack> stacks = new ArrayList<>();
        String faulting = "";
        for (NativeThread thread : threads) {
            // Threads often share the program's name.
            String name = thread.id() == process.pid() ? "main" : thread.name() + "-" + thread.number();
            if (thread.isFrozenByUcx()) faulting = name;
            List<NativeFrame> frames = thread.framesFrom(thread.isFrozenByUcx() ? thread.faultingFrame() : 0);
            stacks.add(
                    new ThreadStack(name, frames.stream().map(NativeFrame::name).toList()));
        }
        return faulting.isEmpty()
                ? new RankStacks(rank, process.pid(), process.phase(), "", "", stacks)
                : new RankStacks(rank, process.pid(), "frozen", faulting, "UCX froze it after an error", stacks);
    }
}
