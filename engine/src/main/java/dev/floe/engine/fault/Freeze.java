package dev.floe.engine.fault;

import dev.floe.engine.event.Events;
import dev.floe.engine.event.LifecycleEvents;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Holds failing threads and workers still for as long as the marker file exists. */
public final class Freeze {
    private static final long POLL_NANOS = 50_000_000;

    private static volatile boolean frozen;

    private Freeze() {}

    /** Freezes the process, and returns when it is resumed. A thread that fails meanwhile joins the same freeze. */
    static void hold(Throwable failure, boolean debug) throws IOException {
        File marker = FloeDirectory.companion(StateFile.current().path(), CompanionFiles.FROZEN)
                .toFile();
        Duration timeout = FaultVariables.FREEZE_TIMEOUT.get();
        Deadline deadline = Deadline.after(timeout);
        if (!begin(marker)) {
            checkpoint();
            return;
        }
        boolean interrupted = false;
        try {
            Log.warn(notice());
            if (debug)
                new ProcessBuilder("/bin/sh", "-c", ToolCommands.debug())
                        .inheritIO()
                        .start();
            while (marker.exists() && !deadline.hasPassed()) {
                landing(failure);
                interrupted |= Thread.interrupted();
            }
        } finally {
            boolean timedOut = marker.delete();
            set(false);
            if (interrupted) Thread.currentThread().interrupt();
            Log.warn(timedOut ? "going on after a freeze of " + Text.duration(timeout.toNanos()) : "resumed");
        }
    }

    private static synchronized boolean begin(File marker) throws IOException {
        if (frozen) return false;
        marker.createNewFile();
        set(true);
        return true;
    }

    /** Holds the workers of a process that has crashed and can only end. */
    static void holdWorkers() {
        frozen = true;
    }

    private static void set(boolean value) {
        if (Events.on) LifecycleEvents.freeze(value);
        ProcessRow.setFrozen(value);
        frozen = value;
    }

    static String notice() {
        return "frozen (pid " + ProcessIdentity.self().pid() + " on " + Platform.hostName() + ")\n"
                + ToolCommands.advice();
    }

    static void checkpoint() {
        boolean interrupted = false;
        while (frozen) {
            LockSupport.parkNanos(POLL_NANOS);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    /** A debugger finds the failing thread by a breakpoint here, where it also sees the exception. */
    private static void landing(Throwable failure) {
        LockSupport.parkNanos(failure, POLL_NANOS);
    }
}
