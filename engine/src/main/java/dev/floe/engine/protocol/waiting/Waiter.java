package dev.floe.engine.protocol.waiting;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.Events;
import dev.floe.engine.os.Clock;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Poller;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WaitTimer;
import dev.floe.engine.protocol.WorkerLock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Blocks a user's thread: by driving the worker, or, on a thread-safe one, by parking while its own thread does. */
public final class Waiter implements Operations.Driver {
    private static final int PARK_MILLIS = 100;
    private static final long CONDITION_CHECK_NANOS = 2_000_000;

    private final WorkerLock lock;
    private final Progress progress;
    private final WildcardReceives wildcards;
    private final Backoff backoff;
    private final StallDetector stall;
    private final WaitAlarm alarm;
    private @Nullable WaitTimer timer;

    public Waiter(WorkerLock lock, Progress progress, WildcardReceives wildcards, Poller poller) {
        this.lock = lock;
        this.progress = progress;
        this.wildcards = wildcards;
        backoff = new Backoff(lock, progress, poller);
        stall = new StallDetector(lock, wildcards);
        alarm = new WaitAlarm(lock, PARK_MILLIS * 1_000_000L);
    }

    @Override
    public void poll() {
        progress.pollForUser();
    }

    @Override
    public void post(Runnable task) {
        progress.post(task);
    }

    @Override
    public int awaitAny(List<Operation> requests) {
        lock.runLocked(() ->
                requests.forEach(request -> request.waiter = lock.isThreadSafe() ? Thread.currentThread() : null));
        StallDetector own = new StallDetector(lock, wildcards);
        try {
            while (!until(() -> firstDone(requests) >= 0, Deadline.after(Duration.ofMillis(PARK_MILLIS)))) {
                // Tools take a wait for no single request as one that any message may end.
                own.show(0, Deadline.NEVER, true);
                if (Thread.currentThread().isInterrupted())
                    throw new RequestException(
                            RequestException.Kind.INTERRUPTED, -1, "the wait for any request was interrupted");
                lock.runLocked(() -> requests.stream()
                        .filter(request -> request.channel == null && request.isPending())
                        .forEach(wildcards::failIfNobodyCanSend));
            }
            return lock.locked(() -> firstDone(requests));
        } finally {
            own.end();
            lock.runLocked(() -> requests.forEach(request -> request.waiter = null));
        }
    }

    private static int firstDone(List<Operation> requests) {
        for (int i = 0; i < requests.size(); i++) {
            if (!requests.get(i).isUnderWay()) return i;
        }
        return -1;
    }

    @Override
    public void watch(Operation receive) {
        wildcards.watch(receive);
    }

    @Override
    public boolean await(Operation request, Deadline deadline) {
        if (lock.isThreadSafe()) return park(request, deadline);
        if (!request.isPending()) return true;
        requireOutsideHandler(request, deadline);
        backoff.reset();
        progress.setWaiting(true);
        try {
            while (true) {
                int work = progress.poll();
                if (!request.isPending()) return true;
                if (work > 0) backoff.reset();
                else if (backoff.spin()) continue;
                if (!linger(request, deadline, work == 0)) return !request.isPending();
            }
        } finally {
            progress.setWaiting(false);
            stall.end();
            if (timer != null) timer.end();
        }
    }

    private boolean linger(Operation request, Deadline deadline, boolean idle) {
        // Two threads that came at the same moment have both got this far.
        lock.checkThread();
        if (deadline.hasPassed() || isInterrupted(request, deadline)) return false;
        // Only a wait that has spun in vain or moves a large message is timed, so a quick one reads no clock.
        if (Events.on && (idle || request.started)) timer = timing(timer, request);
        stall.note(request, deadline, idle);
        if (idle && request.isPending()) backoff.rest(deadline.remainingNanos());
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
        boolean alarmed = false;
        try {
            while (true) {
                lock.enter();
                try {
                    request.waiter = null;
                    if (alarmed) alarm.remove(Thread.currentThread());
                    if (!request.isUnderWay()) return true;
                    requireOutsideHandler(request, deadline);
                    if (deadline.hasPassed() || isInterrupted(request, deadline)) {
                        if (!request.isUnderWay() || !deadline.isEndless()) return !request.isUnderWay();
                        // Its payload is being called, and is not the user's again before that returns.
                        interrupted |= Thread.interrupted();
                    }
                    request.waiter = Thread.currentThread();
                    if (Events.on) ownTimer = timing(ownTimer, request);
                    alarmed = own == null
                            && deadline.isEndless()
                            && Thread.currentThread().isVirtual();
                    if (alarmed) alarm.add(Thread.currentThread());
                } finally {
                    lock.exit();
                }
                long start = Clock.elapsedMillis();
                if (alarmed) LockSupport.park(request);
                else LockSupport.parkNanos(request, Math.min(deadline.remainingNanos(), PARK_MILLIS * 1_000_000L));
                if (own == null && Clock.elapsedMillis() != start) own = new StallDetector(lock, wildcards);
                if (own != null) own.note(request, deadline, true);
            }
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
            if (own != null) own.end();
            if (ownTimer != null) lock.runLocked(ownTimer::end);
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
        lock.checkThread();
        boolean drives = !lock.isThreadSafe() && !progress.isPolling();
        if (drives) {
            backoff.reset();
            progress.setWaiting(true);
        }
        StallDetector own = new StallDetector(lock, wildcards);
        try {
            while (true) {
                lock.enter();
                try {
                    if (condition.getAsBoolean()) return true;
                    if (deadline.hasPassed()) return false;
                    progress.requireOutsideHandler();
                } finally {
                    lock.exit();
                }
                if (Thread.currentThread().isInterrupted() || lock.isClosed()) return false;
                boolean idle = lock.isThreadSafe() || progress.poll() == 0;
                if (requestId != 0) own.show(requestId, deadline, idle);
                if (lock.isThreadSafe()) LockSupport.parkNanos(200_000);
                else if (!idle) backoff.reset();
                else if (!backoff.spin()) backoff.rest(CONDITION_CHECK_NANOS);
            }
        } finally {
            if (drives) progress.setWaiting(false);
            own.end();
        }
    }

    /** Drives the worker until something happens or the time is up, and gives how many things happened. */
    public int untilWork(Duration timeout) {
        // No Deadline, since a service calls this in its loop, and that must make no garbage.
        long start = System.nanoTime();
        progress.requireOutsideHandler();
        backoff.reset();
        progress.setWaiting(true);
        try {
            while (true) {
                int work = progress.poll();
                if (work > 0) return work;
                if (backoff.spin()) continue;
                long left = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)) - (System.nanoTime() - start);
                if (left <= 0 || Thread.currentThread().isInterrupted()) return 0;
                backoff.rest(left);
            }
        } finally {
            progress.setWaiting(false);
        }
    }

    // The caller of a blocking call never sees the request, so one that may not be awaited must not stay behind.
    private void requireOutsideHandler(Operation request, Deadline deadline) {
        if (progress.isPolling() && deadline.isEndless()) request.abandon();
        progress.requireOutsideHandler();
    }
}
