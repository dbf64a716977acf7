package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.Events;
import dev.floe.engine.os.Clock;
import dev.floe.engine.os.Deadline;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Blocks a user's thread: by driving the worker, or, on a thread-safe one, by parking while its own thread does. */
public final class Waiter {
    private static final int PARK_MILLIS = 100;

    private final Core core;
    private final Backoff backoff;
    private final StallDetector stall;
    private @Nullable WaitTimer timer;

    Waiter(Core core, Backoff backoff) {
        this.core = core;
        this.backoff = backoff;
        stall = new StallDetector(core);
    }

    /** Tells whether the request is done. An interrupt ends a timed wait, and abandons the request of an endless one. */
    boolean await(Operation request, Deadline deadline) {
        if (core.isThreadSafe()) return park(request, deadline);
        if (!request.isPending()) return true;
        requireOutsideHandler(request, deadline);
        backoff.reset();
        try {
            while (true) {
                int work = core.progress.poll();
                if (!request.isPending()) return true;
                if (work > 0) backoff.reset();
                else if (backoff.spin()) continue;
                if (!linger(request, deadline, work == 0)) return !request.isPending();
            }
        } finally {
            stall.end();
            if (timer != null) timer.end();
        }
    }

    private boolean linger(Operation request, Deadline deadline, boolean idle) {
        if (deadline.hasPassed() || isInterrupted(request, deadline)) return false;
        // Only a wait that has spun in vain or moves a large message is timed, so a quick one reads no clock.
        if (Events.on && (idle || request.started)) timer = timing(timer, request);
        stall.note(request, deadline, idle);
        if (idle && request.isPending()) backoff.rest(deadline);
        return true;
    }

    private static WaitTimer timing(@Nullable WaitTimer known, Operation request) {
        WaitTimer timer = known == null ? new WaitTimer() : known;
        timer.begin(request);
        return timer;
    }

    private boolean park(Operation request, Deadline deadline) {
        WaitTimer ownTimer = null;
        StallDetector own = null;
        boolean interrupted = false;
        try {
            while (true) {
                core.enter();
                try {
                    request.waiter = null;
                    if (!request.isUnderWay()) return true;
                    requireOutsideHandler(request, deadline);
                    if (deadline.hasPassed() || isInterrupted(request, deadline)) {
                        if (!request.isUnderWay() || !deadline.isEndless()) return !request.isUnderWay();
                        // Its payload is being called, and is not the user's again before that returns.
                        interrupted |= Thread.interrupted();
                    }
                    request.waiter = Thread.currentThread();
                    if (Events.on) ownTimer = timing(ownTimer, request);
                } finally {
                    core.exit();
                }
                long start = Clock.elapsedMillis();
                LockSupport.parkNanos(request, Math.min(deadline.remainingNanos(), PARK_MILLIS * 1_000_000L));
                if (own == null && Clock.elapsedMillis() != start) own = new StallDetector(core);
                if (own != null) own.note(request, deadline, true);
            }
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
            if (own != null) own.end();
            if (ownTimer != null) core.runLocked(ownTimer::end);
        }
    }

    private static boolean isInterrupted(Operation request, Deadline deadline) {
        if (!Thread.currentThread().isInterrupted()) return false;
        if (deadline.isEndless()) request.fail(RequestException.Kind.INTERRUPTED, "its thread was interrupted");
        return true;
    }

    /**
     * Waits for a condition, which is tested under the lock. The caller does not hold the lock.
     *
     * @return false if the deadline passed or the thread was interrupted first
     */
    public boolean until(BooleanSupplier condition, Deadline deadline) {
        return until(condition, deadline, 0);
    }

    /** Like the other; if it stalls, tools see it as a wait for the request with this id. */
    boolean until(BooleanSupplier condition, Deadline deadline, long requestId) {
        if (!core.isThreadSafe()) backoff.reset();
        StallDetector own = new StallDetector(core);
        try {
            while (true) {
                core.enter();
                try {
                    if (condition.getAsBoolean()) return true;
                    if (deadline.hasPassed()) return false;
                    requireOutsideHandler();
                } finally {
                    core.exit();
                }
                if (Thread.currentThread().isInterrupted() || core.isClosed()) return false;
                boolean idle = core.isThreadSafe() || core.progress.poll() == 0;
                if (requestId != 0) own.show(requestId, deadline, idle);
                if (core.isThreadSafe()) LockSupport.parkNanos(200_000);
                else if (!idle) backoff.reset();
                else if (!backoff.spin()) backoff.rest(Deadline.after(Duration.ofMillis(2)));
            }
        } finally {
            own.end();
        }
    }

    /** Drives the worker until something happens or the time is up, and gives how many things happened. */
    public int untilWork(Deadline deadline) {
        requireOutsideHandler();
        backoff.reset();
        while (true) {
            int work = core.progress.poll();
            if (work > 0) return work;
            if (backoff.spin()) continue;
            if (deadline.hasPassed() || Thread.currentThread().isInterrupted()) return 0;
            backoff.rest(deadline);
        }
    }

    // The caller of a blocking call never sees the request, so one that may not be awaited must not stay behind.
    private void requireOutsideHandler(Operation request, Deadline deadline) {
        if (core.progress.isPolling() && deadline.isEndless()) request.abandon();
        requireOutsideHandler();
    }

    /** Needs the lock. */
    public void requireOutsideHandler() {
        if (core.progress.isPolling()) {
            throw new IllegalStateException("A handler or callback must not wait, because the worker stands still until"
                    + " it returns. Use the non-blocking call, and whenDone.");
        }
    }
}
