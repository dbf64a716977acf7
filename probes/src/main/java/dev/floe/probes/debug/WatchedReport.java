package dev.floe.probes.debug;

import dev.floe.engine.fault.report.Report;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.FrameSchema;
import dev.floe.engine.schema.HandleSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.symbols.Symbolizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Makes the report of a watched rank's fault from what its monitor has recorded. Only Python's frames need it alive. */
final class WatchedReport {
    private static final String OVERFLOW = "stack overflow";

    private final ProcessState process;
    private final RowImage fault;
    private final FaultSchema.Kind kind;
    private final SignalCause signal;
    private final MemoryMap map;
    private final CallHistory history;
    private final List<RowImage> frameRows;
    private final Map<Long, List<NativeFrame>> named;
    private final List<NativeFrame> frames;

    WatchedReport(ProcessState process, RowImage fault, FrameNames names) {
        this.process = process;
        this.fault = fault;
        kind = fault.known(FaultSchema.KIND).orElse(FaultSchema.Kind.NATIVE);
        signal = new SignalCause(
                fault.integer(FaultSchema.SIGNAL), fault.integer(FaultSchema.CODE), fault.number(FaultSchema.ADDRESS));
        map = WatchedFaults.memoryMap(process);
        history = new CallHistory(process);
        frameRows = process.rows(FrameSchema.TABLE);
        named = names.resolve(
                frameRows.stream().map(row -> row.number(FrameSchema.ADDRESS)).toList(), map, process.startedAt());
        frames = shownFrames();
    }

    /** Saves the report and the failing thread's stack beside the state file. */
    void save() throws IOException {
        long id = fault.number(FaultSchema.THREAD_ID);
        String thread = id == process.pid() ? "main" : "thread " + id;
        // An error handler may have thrown out of the call that the history has open.
        Optional<PastCall> active = history.active()
                .filter(_ -> named.values().stream()
                        .flatMap(List::stream)
                        .anyMatch(frame -> frame.isInMpi() || frame.function().matches("P?MPI_.*")));
        Optional<String> call =
                active.map(PastCall::name).or(() -> NativeThread.callIn(frames).map(MpiCall::name));
        String cause = cause(call.map(name -> " in " + name).orElse(""));
        OptionalInt users = NativeThread.usersFrameAtFault(frames);

        Report report = new Report(process.row(), thread, cause);
        report.section("Call:", active.map(this::explain).orElse(List.of()));
        if (users.isPresent()) NativeReport.addSource(report, List.of(frames.get(users.getAsInt())));
        report.stack("Stack:", frames.stream().map(NativeFrame::describe).toList())
                .section(
                        "Last calls, the oldest first:",
                        history.calls().stream().map(history::inShort).toList())
                .section("MPI says:", errorText().size() > 1 ? errorText() : List.of())
                .section("Next:", advice(users.isPresent(), call.isPresent()));

        ThreadStack stack =
                new ThreadStack(thread, frames.stream().map(NativeFrame::label).toList());
        NativeReport.save(process.path(), List.of(stack), cause, Text.printable(location(users)), report);
    }

    private String cause(String inCall) {
        return switch (kind) {
            case MPI_ABORT -> "MPI_Abort with code " + signal.code();
            case MPI_ERROR ->
                "a fatal error" + inCall + ": "
                        + errorText().stream().findFirst().orElse("").replaceFirst(", error stack:$", "");
            default -> signal.describe(process.pid()) + inCall + (isStackOverflow() ? ": " + OVERFLOW : "");
        };
    }

    private List<String> errorText() {
        return fault.text(FaultSchema.CAUSE).lines().map(String::strip).toList();
    }

    // A stack pointer that was overwritten is in no stack either, but leads to no caller.
    private boolean isStackOverflow() {
        return frameRows.size() > 1 && signal.isStackOverflow(fault.number(FaultSchema.STACK_POINTER), map);
    }

    private List<String> explain(PastCall call) {
        List<String> lines = new ArrayList<>(List.of(history.withArguments(call)));
        if (kind == FaultSchema.Kind.NATIVE && signal.hasDataAddress() && !isStackOverflow())
            lines.addAll(new FaultingArgument(history, map, signal).explain(call));
        return lines;
    }

    private List<String> advice(boolean hasLine, boolean isInCall) {
        List<String> lines = new ArrayList<>();
        if (isStackOverflow())
            lines.add(
                    "Look for endless recursion or a large local array. 'ulimit -s' and OMP_STACKSIZE set the stacks' sizes.");
        if (!hasLine && Symbolizer.find().isEmpty()) lines.add("Install binutils to see functions and lines.");
        else if (!hasLine && fault.number(FaultSchema.PYTHON) == 0) lines.add("Build with -g to see the line.");
        if (!process.callsUcpItself() && process.rows(HandleSchema.TABLE).isEmpty())
            lines.add("'floe watch --on-error freeze' adds " + (isInCall ? "the call's arguments and " : "")
                    + "the last MPI calls, and holds the rank for a debugger.");
        return lines;
    }

    private String location(OptionalInt users) {
        if (users.isPresent()) {
            NativeFrame frame = frames.get(users.getAsInt());
            return Text.fileName(frame.file()) + ":" + frame.line();
        }
        return frames.stream()
                .skip(NativeThread.callIn(frames).map(MpiCall::caller).orElse(0))
                .filter(NativeFrame::isUsers)
                .findFirst()
                .or(() -> frames.stream().findFirst())
                .map(NativeFrame::describe)
                .orElse("");
    }

    private List<NativeFrame> shownFrames() {
        List<NativeFrame> all = new ArrayList<>();
        long depth = 0;
        for (RowImage row : frameRows) {
            long leftOut = row.number(FrameSchema.DEPTH) - depth;
            if (leftOut > 0) all.add(new NativeFrame("... " + leftOut + " frames left out", "", 0, "", 0));
            all.addAll(named.getOrDefault(row.number(FrameSchema.ADDRESS), List.of()));
            depth = row.number(FrameSchema.DEPTH) + 1;
        }
        while (all.size() > 1
                && (NativeFrame.isStartUp(all.getLast().name()) || all.getLast().isInMonitor())) all.removeLast();
        return NativeThread.withPython(withoutMonitor(all), python());
    }

    /** Of the monitor's frames, only those stay in which the signal came, or that alone name the MPI call. */
    private List<NativeFrame> withoutMonitor(List<NativeFrame> all) {
        List<NativeFrame> kept = new ArrayList<>();
        boolean isInnermost = kind == FaultSchema.Kind.NATIVE;
        for (NativeFrame frame : all) {
            isInnermost &= frame.isInMonitor();
            boolean namesCall = frame.function().matches("P?MPI_.*")
                    && NativeThread.callIn(kept)
                            .filter(call -> !call.name().equals(MpiCall.UNNAMED)
                                    && call.name().startsWith("MPI_"))
                            .isEmpty();
            if (!frame.isInMonitor() || isInnermost || namesCall) kept.add(frame);
        }
        return kept;
    }

    private List<NativeFrame> python() {
        long runtime = fault.number(FaultSchema.PYTHON);
        if (runtime == 0 || !RankControl.isAlive(process)) return List.of();
        Map<Long, List<NativeFrame>> threads = PythonStacks.read(Debuggee.live(process.pid()), map, runtime);
        return threads.getOrDefault(
                fault.number(FaultSchema.THREAD_ID),
                threads.getOrDefault(fault.number(FaultSchema.PTHREAD), List.of()));
    }
}
