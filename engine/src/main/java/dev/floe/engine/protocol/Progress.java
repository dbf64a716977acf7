package dev.floe.engine.protocol;

import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Clock;
import dev.floe.engine.os.Poller;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.variable.Overrides;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The poll loop's body: it sends what waits, takes what arrived, runs callbacks, and does the chores of each tick. */
public final class Progress {
    // Descriptors, on which new connections arrive, cost a system call to look at.
    private static final int IDLE_POLLS_PER_LOOK = 4096;

    private static final int BYPASSES_PER_POLL = 512;

    private final WorkerLock lock;
    private final Operations operations;
    private final Poller poller;
    private final List<Outbox> scheduled = new ArrayList<>();
    private final List<Runnable> chores = new ArrayList<>();
    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private volatile boolean hasPosted;
    private Transport[] transports = {};
    private long lastTick;
    private int idlePolls;
    private int bypassesLeft;
    private int sendsSincePoll;
    private boolean hasScheduled;
    private boolean polling;
    private boolean waiting;
    private boolean armed;
    private boolean cpuShared;

    public Progress(WorkerLock lock, Operations operations, Poller poller) {
        this.lock = lock;
        this.operations = operations;
        this.poller = poller;
        lock.runBeforeExit(this::wakeIfNeeded);
        lock.learnActivityFrom(this::activity);
        addChore(operations::tick);
    }

    public Overrides variables() {
        return operations.variables;
    }

    public void setTransports(Collection<Transport> open) {
        transports = open.toArray(new Transport[0]);
    }

    /** Runs an action about twenty times a second while the worker is driven. */
    public void addChore(Runnable chore) {
        chores.add(chore);
    }

    /** Runs a task in the next poll. Any thread may call it. */
    public void post(Runnable task) {
        posted.add(task);
        hasPosted = true;
        poller.wake();
    }

    private int runPosted() {
        hasPosted = false;
        int count = 0;
        for (Runnable task = posted.poll(); task != null; task = posted.poll(), count++) task.run();
        return count;
    }

    void schedule(Outbox outbox) {
        scheduled.add(outbox);
        hasScheduled = true;
        bypassesLeft = 0;
    }

    /**
     * Whether a send may wait in the link for others to join it. On a thread-safe worker it may while other threads are
     * about to go on. Elsewhere the first few after a poll may not, so that a send which is followed by computing leaves
     * at once.
     */
    public boolean mayBatch(boolean blocking) {
        // A handler that runs now may be waiting for the sender, and an interrupted sender could not wait at all.
        if (lock.isThreadSafe())
            return operations.woken > 0 && !polling && !Thread.currentThread().isInterrupted();
        return !blocking && ++sendsSincePoll > 4;
    }

    /** Whether another thread wants this one's CPU, so that nothing should spin for a frame. */
    public boolean isCpuShared() {
        return cpuShared;
    }

    public void setCpuShared(boolean shared) {
        cpuShared = shared;
    }

    /** Whether the chores are done, so that a call may finish without a poll. */
    public boolean isCurrent() {
        return Clock.coarseMillis() == lastTick;
    }

    /** Whether a receive may take its frame without a poll. Now and then one may not, so that other peers get their turn. */
    public boolean mayBypass() {
        if (bypassesLeft == 0) return false;
        bypassesLeft--;
        return isCurrent();
    }

    /** Whether the calling thread is inside a handler or a callback. Only the thread that polls can be, so it needs no lock. */
    public boolean isPolling() {
        return polling && lock.isDriver();
    }

    /** Refuses a wait from inside a handler or callback. */
    public void requireOutsideHandler() {
        lock.checkThread();
        if (isPolling()) throw mustNotWait();
    }

    /**
     * Begins a blocking call. A strict worker refuses it in a handler or callback even if it would not have to wait, and also
     * in a callback that runs at once, since both depend on the sizes of messages and on timing.
     */
    public void requireMayBlock() {
        if (lock.isStrict()) requireOutsideUserCode();
    }

    private void requireOutsideUserCode() {
        requireOutsideHandler();
        if (operations.statuses.isInCallback() || Callbacks.ofThread().isRunning()) throw mustNotWait();
    }

    private static IllegalStateException mustNotWait() {
        return new IllegalStateException("A handler or callback must not wait, because the worker stands still until"
                + " it returns. Use the non-blocking call, and whenDone.");
    }

    /** Says whether a thread is in a wait that drives this plain worker, so that no other may call it. */
    public void setWaiting(boolean isWaiting) {
        waiting = isWaiting;
    }

    private WorkerLock.Activity activity() {
        if (operations.workerRow.isRunningUserCode()) return WorkerLock.Activity.IN_USER_CODE;
        return polling || waiting ? WorkerLock.Activity.DRIVING : WorkerLock.Activity.IDLE;
    }
    /** Keeps the chores going in a thread whose calls all finish without a poll. */
    public void pollIfDue() {
        if (!isCurrent()) pollForUser();
    }

    /** Polls once, unless that is the business of another thread or of a caller further up the stack. */
    public int pollForUser() {
        lock.checkThread();
        return lock.isThreadSafe() || polling || lock.isClosed() ? 0 : poll();
    }

    public int poll() {
        polling = true;
        sendsSincePoll = 0;
        bypassesLeft = 0;
        try {
            boolean tick = !isCurrent();
            if (tick) beforeTick();
            int work = hasPosted ? runPosted() : 0;
            // A handler may need a lock whose holder waits for a send that was batched.
            if (hasScheduled && lock.isThreadSafe()) work += pushOutboxes();
            work += pollTransports();
            if (hasScheduled) work += pushOutboxes();
            if (tick) afterTick();
            if (operations.hasCallbacks()) work += operations.runCallbacks();
            if (work == 0 && ++idlePolls % IDLE_POLLS_PER_LOOK == 0) pollDescriptors();
            return work;
        } finally {
            polling = false;
            if (!hasScheduled) bypassesLeft = BYPASSES_PER_POLL;
        }
    }

    // The usual three get a call site each, so that none of the calls needs a look-up.
    private int pollTransports() {
        Transport[] all = transports;
        int work = all.length > 0 ? all[0].progress() : 0;
        if (all.length > 1) work += all[1].progress();
        if (all.length > 2) work += all[2].progress();
        for (int i = 3; i < all.length; i++) work += all[i].progress();
        return work;
    }

    private int pushOutboxes() {
        int work = 0;
        for (int i = scheduled.size() - 1; i >= 0; i--) {
            Outbox outbox = scheduled.get(i);
            work += outbox.push();
            if (!outbox.staysScheduled()) {
                scheduled.set(i, scheduled.getLast());
                scheduled.removeLast();
            }
        }
        hasScheduled = !scheduled.isEmpty();
        return work;
    }

    private void beforeTick() {
        lastTick = Clock.coarseMillis();
        operations.workerRow.markDriven();
        Faults.checkpoint();
        pollDescriptors();
        for (Transport transport : transports) transport.tick();
    }

    private void afterTick() {
        for (int i = 0; i < chores.size(); i++) chores.get(i).run();
    }

    public void pollDescriptors() {
        poller.await(0);
        poller.dispatch();
    }

    /** Prepares to sleep, and tells whether there is nothing to do. {@link #disarm} must follow either way. */
    public boolean arm() {
        armed = true;
        // A look at the descriptors may have taken a posted task's wake-up.
        boolean idle = !hasPosted && !operations.hasCallbacks();
        for (Transport transport : transports) idle &= transport.arm();
        return idle;
    }

    public void disarm() {
        armed = false;
        for (Transport transport : transports) transport.disarm();
        poller.dispatch();
    }

    /** Wakes the progress thread if it sleeps while another thread has left it something to do. */
    private void wakeIfNeeded() {
        if (armed && (hasScheduled || operations.hasCallbacks())) {
            armed = false;
            poller.wake();
        }
    }
}
