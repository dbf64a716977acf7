package dev.floe.engine.memory.hook;

import dev.floe.engine.api.FloeException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** A thread-safe worker's lock. Listeners hear of the memory events under it only when their thread has let go. */
@SuppressWarnings("serial")
public final class EventDeferringLock extends ReentrantLock {
    private static final Set<EventDeferringLock> ALL = Collections.newSetFromMap(new WeakHashMap<>());

    private boolean hasEvents;

    public EventDeferringLock() {
        synchronized (ALL) {
            ALL.add(this);
        }
    }

    /** Whether the calling thread holds such a lock, which will then deliver the thread's events. */
    static boolean takesOverEvents() {
        synchronized (ALL) {
            for (EventDeferringLock lock : ALL) {
                if (lock.isHeldByCurrentThread()) {
                    lock.hasEvents = true;
                    return true;
                }
            }
            return false;
        }
    }

    @Override
    public void unlock() {
        if (hasEvents && getHoldCount() == 1) unlockAndDeliver();
        else super.unlock();
    }

    private void unlockAndDeliver() {
        hasEvents = false;
        super.unlock();
        try {
            MemoryEvents.deliver();
        } catch (FloeException _) {
            // A listener led back to itself. That has been reported as a fault, and no request is to blame.
        }
    }
}
