package dev.floe.engine.fault;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Clock;
import dev.floe.engine.os.SignalStacks;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Listeners;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the rest of the engine reports faults. Every method is safe on any thread. */
public final class Faults {
    static final Listeners<Supplier<List<String>>> HISTORIES = new Listeners<>();
    static final Listeners<Consumer<Fault>> LISTENERS = new Listeners<>();
    private static final ThreadLocal<Long> LAST_OVERDUE_WAIT = new ThreadLocal<>();

    private static volatile @Nullable FaultHandler handler;

    private static volatile boolean ownsProcess;
    private static boolean takesNativeFaults;

    private Faults() {}

    /**
     * Takes uncaught exceptions, and reads no variable. A default handler that the user has set, also since the last
     * call, is still called.
     */
    public static void installHandler() {
        if (!ownsProcess) Log.useLogger(false);
        ownsProcess = true;
        UncaughtHandler.install();
    }

    /** Prepares the process for faults of every kind. Later calls cost nothing. */
    public static void install() {
        installHandler();
        handler();
    }

    /** Whether the program has let Floe take its uncaught exceptions. */
    public static boolean ownsProcess() {
        return ownsProcess;
    }

    /** Lets a native stack overflow on the calling thread be reported. Later calls on that thread cost little. */
    public static void guardThread() {
        if (ownsProcess) SignalStacks.guardCurrentThread();
    }

    /** Runs the fault actions for a broken invariant or a guard's finding, and gives the exception to throw. */
    public static FloeException violation(String message) {
        FloeException violation = new FloeException(message);
        handler().handle(FaultSchema.Kind.VIOLATION, message, violation, false);
        return violation;
    }

    /** Runs the fault actions if the user chose this kind of failure. Call it just before the exception is thrown. */
    public static void requestFailed(RequestException failure) {
        if (!FaultVariables.ON_REQUEST.get().contains(failure.kind())
                || handler().hasReported(failure)) return;
        String cause = "a request failed (" + ChoiceColumn.label(failure.kind()) + "): " + failure.getMessage();
        handler().handle(FaultSchema.Kind.REQUEST, cause, failure, false);
    }

    /** Notes a stalled wait of the calling thread. Past the user's limit it is a fault, once for each wait. */
    public static void stalled(long waitedNanos, String what) {
        FrozenPeers.mention(what);
        long limit = FaultVariables.ON_WAIT.get().toNanos();
        if (waitedNanos < limit) return;
        Long lastReportedAt = LAST_OVERDUE_WAIT.get();
        long waitStart = Clock.elapsedMillis() - waitedNanos / 1_000_000;
        if (lastReportedAt != null && waitStart < lastReportedAt) return;
        String cause = "waited longer than " + Text.duration(limit) + " (fault_on_wait) for " + what;
        handler().handle(FaultSchema.Kind.WAIT, cause, new FloeException(cause), false);
        LAST_OVERDUE_WAIT.set(Clock.elapsedMillis());
    }

    /** Parks the calling thread while the process is frozen. It allocates nothing. */
    public static void checkpoint() {
        // The user may have set a default handler since the join.
        if (ownsProcess) UncaughtHandler.install();
        Freeze.checkpoint();
    }

    /** Tells whether a fault would freeze the process. */
    public static boolean mayFreeze() {
        List<Action> actions = FaultVariables.ACTION.get();
        return actions.contains(Action.FREEZE) || actions.contains(Action.DEBUG);
    }

    /** Returns when no fault's actions are running and the process is not frozen. A listener must not call it. */
    public static void awaitQuiet() {
        FaultHandler installed = handler;
        boolean interrupted = false;
        while (installed != null && installed.isActive()) {
            LockSupport.parkNanos(Clock.TICK_MILLIS * 1_000_000);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) Thread.currentThread().interrupt();
        Freeze.checkpoint();
    }

    /** Adds a worker's last operations to every report. They are read from the failing thread, without any lock. */
    public static Handle addHistory(Supplier<List<String>> history) {
        return HISTORIES.add(history);
    }

    /** Calls a listener on the failing thread, after the report and before the snapshot and the freeze. */
    public static Handle addListener(Consumer<Fault> listener) {
        return LISTENERS.add(listener);
    }

    static @Nullable FaultHandler installedHandler() {
        return handler;
    }

    static synchronized FaultHandler handler() {
        FaultHandler installed = handler;
        if (installed == null) {
            installed = new FaultHandler();
            handler = installed;
        }
        if (ownsProcess && !takesNativeFaults) {
            takesNativeFaults = true;
            NativeFaults.install(installed);
        }
        return installed;
    }
}
