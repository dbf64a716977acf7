package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.hook.EventDeferringLock;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The lock of a thread-safe worker; on any other it only checks the calling thread. A public entry point brackets its work
 * with {@link #enter} and {@link #exit}, and waits only outside them.
 */
public final class WorkerLock {
    private static final Thread STRANGER = new Thread("floe-confinement-check");

    private final @Nullable ReentrantLock lock;
    // Only the thread that polls touches it.
    private final List<Thread> toWake = new ArrayList<>();
    private final boolean strict;
    // The thread that used a plain worker last. No fence guards it: a proper hand-over brings its own.
    private @Nullable Thread user = Thread.currentThread();
    private Supplier<Activity> activity = () -> Activity.IDLE;
    private Runnable beforeExit = () -> {};
    private @Nullable Thread driver;
    private boolean closed;
    private String refusal = "";

    /** What the thread that used a plain worker last is doing with it. */
    enum Activity {
        IDLE,
        DRIVING,
        IN_USER_CODE
    }

    /** See {@link ProtocolVariables#STRICT}. */
    public WorkerLock(boolean threadSafe, boolean strict) {
        lock = threadSafe ? new EventDeferringLock() : null;
        this.strict = strict;
    }

    boolean isStrict() {
        return strict;
    }

    void learnActivityFrom(Supplier<Activity> source) {
        activity = source;
    }

    /** For a worker that is opened on behalf of another thread, which then counts as its opener. */
    public void leaveToNextThread() {
        user = null;
    }

    /** Refuses a second thread on a plain worker. Whatever starts a request or drives the worker calls it first. */
    @SuppressWarnings("ReferenceEquality")
    public void checkThread() {
        if (user != Thread.currentThread() && lock == null) changeUser();
    }

    private void changeUser() {
        if (closed) return;
        if (strict && user != null) {
            throw new WrongThreadException("This worker belongs to " + describe(user) + ", which opened it, and "
                    + describe(Thread.currentThread())
                    + " has called it. Make it thread-safe, or open it in the thread that"
                    + " uses it. To pass it from thread to thread under a lock of your own, set "
                    + ProtocolVariables.STRICT.name() + " to false.");
        }
        switch (activity.get()) {
            case IDLE -> user = Thread.currentThread();
            // A handler may lend the worker to another thread while it waits for that.
            case IN_USER_CODE -> {}
            case DRIVING ->
                throw new WrongThreadException("This job or worker is for one thread at a time, but "
                        + describe(Thread.currentThread()) + " has called it while another thread is inside a call. Use"
                        + " Floe.joinThreadSafe(), or Floe.newWorker().threadSafe(true).");
        }
    }

    private static String describe(Thread thread) {
        return "thread " + (thread.getName().isEmpty() ? "#" + thread.threadId() : "'" + thread.getName() + "'");
    }

    void runBeforeExit(Runnable action) {
        beforeExit = action;
    }

    /** Names the thread that alone polls a thread-safe worker. */
    public void setDriver(Thread thread) {
        driver = thread;
    }

    /** Whether the calling thread is the one that polls. */
    boolean isDriver() {
        return driver == null || driver.equals(Thread.currentThread());
    }

    public boolean isContended() {
        return lock != null && lock.hasQueuedThreads();
    }

    public boolean isThreadSafe() {
        return lock != null;
    }

    public void enter() {
        if (lock != null) lock.lock();
        else if (strict) checkThread();
    }

    /** Unparks a waiting thread. The polling thread does so once it has let go, since the other needs the lock at once. */
    void wake(Thread waiter) {
        if (Thread.currentThread().equals(driver)) toWake.add(waiter);
        else LockSupport.unpark(waiter);
    }

    private void wakeWaiters() {
        if (!Thread.currentThread().equals(driver)) return;
        for (int i = 0; i < toWake.size(); i++) LockSupport.unpark(toWake.get(i));
        toWake.clear();
    }

    /** Enters to start a request. */
    public void enterOpen() {
        if (lock != null) lock.lock();
        else checkThread();
        if (closed) {
            exit();
            throw new RequestException(RequestException.Kind.CLOSED, -1, refusal);
        }
    }

    public void exit() {
        if (lock != null) {
            beforeExit.run();
            exitQuietly();
        }
    }

    /** Exits without waking the thread that polls. */
    public void exitQuietly() {
        if (lock == null) return;
        lock.unlock();
        wakeWaiters();
    }

    /**
     * Lets go of the lock for a user's callback or handler, which may need a lock of its own whose queue is starting a
     * request. Other threads can then do what the callback itself may. Give the result to {@link #relock}.
     */
    public int unlockForUser() {
        if (lock == null) return 0;
        int holds = lock.getHoldCount();
        for (int i = 0; i < holds; i++) lock.unlock();
        wakeWaiters();
        return holds;
    }

    public void relock(int holds) {
        for (int i = 0; i < holds; i++) enter();
    }

    /** Holds the lock around something that is not on a hot path. */
    public <T> T locked(Supplier<T> action) {
        enter();
        try {
            return action.get();
        } finally {
            exit();
        }
    }

    public void runLocked(Runnable action) {
        enter();
        try {
            action.run();
        } finally {
            exit();
        }
    }

    public boolean isClosed() {
        return closed;
    }

    /** From now on, {@link #enterOpen} fails with this message. */
    public void close(String message) {
        if (!closed) refusal = message;
        closed = true;
    }

    /** Refuses a buffer that a thread-safe worker's own thread could not touch. */
    public void requireShared(MemorySegment buffer) {
        if (lock != null && !buffer.isAccessibleBy(STRANGER)) {
            throw new IllegalArgumentException(
                    "A thread-safe worker cannot use memory of a confined arena. Take it from"
                            + " allocate, Arena.ofShared or Arena.ofAuto, or use an array.");
        }
    }

    /** Refuses a buffer that cannot be received into. */
    public void requireWritable(MemorySegment buffer) {
        if (buffer.isReadOnly()) throw new IllegalArgumentException("The buffer to receive into is read-only.");
        requireShared(buffer);
    }
}
