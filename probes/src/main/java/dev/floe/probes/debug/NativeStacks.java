package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a UCX or MPI process through gdb, which stops it for a moment. */
final class NativeStacks {
    private static final String FROZEN_BY_UCX = "UCX froze it after an error";

    private NativeStacks() {}

    /** Gives the process's reading with its stacks. One that is not watched also gets the calls that they show. */
    static Reading read(ProcessState process) throws IOException {
        // The pid must not have passed to another process.
        if (!RankControl.isAlive(process)) throw new FloeException("it left no stacks");
        Reading reading = process.reading();
        List<ThreadStack> stacks = new ArrayList<>();
        List<ThreadStack> atFault = atFault(process);
        List<RowImage> calls = new ArrayList<>();
        String faulting = "";
        String location = "";
        for (NativeThread thread : new Gdb(Debuggee.live(process.pid())).threads()) {
            if (thread.isMonitors() || (!atFault.isEmpty() && thread.id() == WatchedFaults.failingThread(process)))
                continue;
            // Threads often share the program's name.
            String name = thread.id() == process.pid() ? "main" : thread.name() + "-" + thread.number();
            stacks.add(new ThreadStack(
                    name, thread.shownFrames().stream().map(NativeFrame::label).toList()));
            if (name.equals("main")) location = thread.location();
            if (thread.isFrozenByUcx()) {
                faulting = name;
                reading = frozen(reading, name, thread.location());
            } else {
                call(name, thread).ifPresent(calls::add);
            }
        }
        if (process.isUnwatched()) {
            RowImage row = process.row().with(ProcessSchema.LOCATION, location);
            reading = reading.withTable(WaitSchema.TABLE, calls).withTable(ProcessSchema.TABLE, List.of(row));
        }
        stacks.addAll(0, atFault);
        return Stacks.withStacks(reading, faulting.isEmpty() ? "" : FROZEN_BY_UCX, faulting, stacks);
    }

    /** The stack of a watched rank's failing thread, as its report has it. */
    static List<ThreadStack> atFault(ProcessState process) throws IOException {
        return WatchedFaults.hasFailed(process) ? Stacks.saved(process.path()) : List.of();
    }

    private static Optional<RowImage> call(String name, NativeThread thread) {
        return thread.call()
                .map(call -> RowImage.EMPTY
                        .with(WaitSchema.THREAD, name)
                        .with(WaitSchema.CALL, call.name())
                        .with(WaitSchema.SITE, thread.location()));
    }

    private static Reading frozen(Reading reading, String thread, String location) {
        RowImage fault = RowImage.EMPTY
                .with(FaultSchema.KIND, FaultSchema.Kind.NATIVE)
                .with(FaultSchema.AT, reading.readAt())
                .with(FaultSchema.THREAD, thread)
                .with(FaultSchema.CAUSE, FROZEN_BY_UCX)
                .with(FaultSchema.FRAME, location);
        return new Reading(reading.image(), Phase.FROZEN, reading.readAt(), reading.path(), reading.via())
                .withTable(FaultSchema.TABLE, List.of(fault));
    }
}
