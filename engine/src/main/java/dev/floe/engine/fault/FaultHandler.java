package dev.floe.engine.fault;

import dev.floe.engine.fault.report.Report;
import dev.floe.engine.fault.report.SourceFinder;
import dev.floe.engine.fault.report.ThreadDump;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.StackFrames;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports a fault and runs its actions. Each step may fail without costing the later ones. */
final class FaultHandler {
    private static final int SNAPSHOT_SECONDS = 60;
    static final int MAX_CAUSE_DEPTH = 32;

    private final StateFile state = StateFile.current();
    private final File busyMarker =
            FloeDirectory.companion(state.path(), CompanionFiles.BUSY).toFile();
    private final AtomicInteger active = new AtomicInteger();
    private final FaultTable table = new FaultTable();
    private final PrintStream rawError = new PrintStream(new FileOutputStream(FileDescriptor.err));
    private final byte[] lastWords = ("floe: " + FaultTable.UNDESCRIBED + "\n").getBytes(StandardCharsets.UTF_8);
    private final Set<Throwable> reported = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    // Let go when the heap is full. G1 hands out whole regions, each about 1/2048 of the heap.
    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] heapReserve =
            new byte[Math.clamp(Runtime.getRuntime().maxMemory() / 2048, 2 << 20, 32 << 20)];

    /**
     * Handles a fault of the calling thread.
     *
     * @param cause what to call the fault; null for the exception's own words
     * @param knockOn whether it only follows from a peer's end, and so gets one line and no actions
     */
    void handle(FaultSchema.Kind kind, @Nullable String cause, Throwable failure, boolean knockOn) {
        active.incrementAndGet();
        try {
            runActions(kind, cause, failure, knockOn);
        } finally {
            active.decrementAndGet();
        }
    }

    boolean isActive() {
        return active.get() > 0;
    }

    private void runActions(FaultSchema.Kind kind, @Nullable String cause, Throwable failure, boolean knockOn) {
        state.keep();
        heapReserve = null;
        List<Action> actions = FaultVariables.ACTION.get();
        try {
            boolean printWhole = !knockOn && (!actions.isEmpty() || kind == FaultSchema.Kind.THROWN);
            keepEvidence(record(kind, cause, failure, printWhole));
        } catch (Throwable own) {
            complain(own, failure);
        }
        try {
            if (actions.contains(Action.SNAPSHOT) && !knockOn) snapshot();
        } catch (Throwable own) {
            complain(own, failure);
        }
        try {
            busyMarker.delete();
            boolean debug = actions.contains(Action.DEBUG);
            boolean freeze = debug || actions.contains(Action.FREEZE) || kind == FaultSchema.Kind.THROWN;
            if (freeze && !knockOn) Freeze.hold(failure, debug);
        } catch (Throwable own) {
            complain(own, failure);
        }
    }

    private void keepEvidence(Fault fault) {
        try {
            busyMarker.createNewFile();
            saveStacks(fault);
        } catch (Throwable own) {
            complain(own, fault.throwable());
        }
        for (Consumer<Fault> listener : Faults.LISTENERS) {
            try {
                listener.accept(fault);
            } catch (Throwable own) {
                complain(own, fault.throwable());
            }
        }
    }

    /** Tells whether an exception, or one that it wraps, has had its report. It frees the heap's reserve. */
    boolean hasReported(Throwable failure) {
        heapReserve = null;
        Throwable link = failure;
        for (int depth = 0; link != null && depth < MAX_CAUSE_DEPTH; depth++, link = link.getCause()) {
            if (reported.contains(link)) return true;
        }
        return false;
    }

    // One at a time, so that the reports of threads that fail together do not mix.
    private synchronized Fault record(
            FaultSchema.Kind kind, @Nullable String cause, Throwable failure, boolean printWhole) {
        long row = table.claim(kind);
        String thread = Thread.currentThread().getName();
        String words = cause != null ? cause : "uncaught " + Report.describe(failure);
        table.describe(row, thread, words, "", "");
        Fault fault = new Fault(kind, words, failure, frames(kind, failure));
        String report = new Report(ProcessRow.read(), thread, words)
                .source(SourceFinder.ofThisProcess(), fault.framesWorthReading())
                .stackOf("Stack:", fault.frames())
                .related(failure)
                .section("Last operations:", history())
                .text();
        table.describe(row, thread, words, fault.failingFrame(), report);
        if (printWhole) {
            System.err.print(report);
            System.err.flush();
        } else {
            Log.warn(words + ", at " + fault.failingFrame());
        }
        reported.add(failure);
        return fault;
    }

    // A request's exception may have been made earlier, on the thread that noticed the failure.
    private static List<StackTraceElement> frames(FaultSchema.Kind kind, Throwable failure) {
        return StackFrames.belowHandler((kind == FaultSchema.Kind.REQUEST ? new Throwable() : failure).getStackTrace());
    }

    /** Keeps what only the process knows about a native fault. Tools make the report from it and the JVM's log. */
    synchronized void recordNative() throws IOException {
        state.keep();
        try {
            save(Thread.getAllStackTraces());
        } finally {
            String history = String.join("\n", history());
            table.describe(table.claim(FaultSchema.Kind.NATIVE), "", "a native fault", "", history);
        }
    }

    private List<String> history() {
        List<String> lines = new ArrayList<>();
        for (Supplier<List<String>> history : Faults.HISTORIES) {
            try {
                lines.addAll(history.get());
            } catch (RuntimeException damaged) {
                lines.add("(unreadable: " + damaged + ")");
            }
        }
        return lines;
    }

    private synchronized void saveStacks(Fault fault) throws IOException {
        Map<Thread, StackTraceElement[]> stacks = Thread.getAllStackTraces();
        stacks.put(Thread.currentThread(), fault.frames().toArray(new StackTraceElement[0]));
        save(stacks);
    }

    private void save(Map<Thread, StackTraceElement[]> stacks) throws IOException {
        FloeDirectory.writeCompanion(state.path(), CompanionFiles.STACKS, ThreadDump.format(stacks));
    }

    private static void snapshot() throws IOException, InterruptedException {
        boolean interrupted = Thread.interrupted();
        Process tool = new ProcessBuilder("/bin/sh", "-c", "exec " + ToolCommands.snapshot())
                .inheritIO()
                .start();
        if (!tool.waitFor(SNAPSHOT_SECONDS, TimeUnit.SECONDS) || tool.exitValue() != 0) {
            tool.destroyForcibly();
            Log.warn("the snapshot action failed; it needs 'floe run', or 'floe' on the PATH");
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    private void complain(Throwable own, Throwable failure) {
        try {
            Log.warn("the fault handler failed with " + Report.describe(own) + ", while it handled "
                    + Report.describe(failure));
        } catch (Throwable _) {
            rawError.write(lastWords, 0, lastWords.length);
        }
    }
}
