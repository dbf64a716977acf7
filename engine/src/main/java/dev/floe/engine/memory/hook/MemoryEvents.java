package dev.floe.engine.memory.hook;

import dev.floe.engine.api.Memory;
import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Tells users' listeners of memory events. Code that holds a lock posts, and delivers once it has let go. */
public final class MemoryEvents {
    private static final List<Hook<MemoryEvent>> LISTENERS = new CopyOnWriteArrayList<>();
    private static final ThreadLocal<Posted> POSTED = new ThreadLocal<>();

    private record Posted(List<MemoryEvent> events, List<Runnable> afterwards) {}

    private MemoryEvents() {}

    public static void announce(MemoryEvent.Kind kind, String name, long address, long bytes) {
        post(kind, name, address, bytes);
        deliver();
    }

    /** Frees a block only when the listeners have heard of it, so that its address cannot yet mean anything else. */
    public static void announceRelease(String name, long address, long bytes, Runnable free) {
        post(MemoryEvent.Kind.RELEASE, name, address, bytes);
        Posted posted = POSTED.get();
        if (posted == null) free.run();
        else posted.afterwards.add(free);
        deliver();
    }

    public static Memory.Subscription listen(Consumer<MemoryEvent> listener) {
        Hook<MemoryEvent> hook = new Hook<>("a memory listener", listener);
        LISTENERS.add(hook);
        return () -> LISTENERS.remove(hook);
    }

    public static void post(MemoryEvent.Kind kind, String name, long address, long bytes) {
        if (LISTENERS.isEmpty()) return;
        if (POSTED.get() == null) POSTED.set(new Posted(new ArrayList<>(), new ArrayList<>()));
        POSTED.get().events.add(new MemoryEvent(kind, name, address, bytes));
    }

    public static void deliver() {
        Posted posted = POSTED.get();
        if (posted == null || EventDeferringLock.takesOverEvents()) return;
        POSTED.remove();
        try {
            posted.events.forEach(MemoryEvents::tell);
        } finally {
            posted.afterwards.forEach(Runnable::run);
        }
    }

    private static void tell(MemoryEvent event) {
        for (Hook<MemoryEvent> listener : LISTENERS) {
            try {
                listener.call(event);
            } catch (Throwable e) {
                if (listener.wasStoppedBy(e)) throw e;
                ErrorLog.record("listener", -1, listener + " threw " + e);
                Log.warnOnce(listener.toString(), listener + " threw " + e);
            }
        }
    }
}
