package dev.floe.engine.memory;

import dev.floe.engine.api.Memory;
import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.os.Log;
import dev.floe.engine.state.ErrorLog;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Tells users' listeners of memory events. Code that holds a lock posts, and delivers once it has let go. */
final class MemoryEvents {
    private static final List<Hook<MemoryEvent>> LISTENERS = new CopyOnWriteArrayList<>();
    private static final ThreadLocal<List<MemoryEvent>> POSTED = new ThreadLocal<>();

    private MemoryEvents() {}

    static void announce(MemoryEvent.Kind kind, String name, long address, long bytes) {
        post(kind, name, address, bytes);
        deliver();
    }

    static Memory.Subscription listen(Consumer<MemoryEvent> listener) {
        Hook<MemoryEvent> hook = new Hook<>("a memory listener", listener);
        LISTENERS.add(hook);
        return () -> LISTENERS.remove(hook);
    }

    static void post(MemoryEvent.Kind kind, String name, long address, long bytes) {
        if (LISTENERS.isEmpty()) return;
        if (POSTED.get() == null) POSTED.set(new ArrayList<>());
        POSTED.get().add(new MemoryEvent(kind, name, address, bytes));
    }

    static void deliver() {
        List<MemoryEvent> events = POSTED.get();
        if (events == null) return;
        POSTED.remove();
        for (MemoryEvent event : events) {
            for (Hook<MemoryEvent> listener : LISTENERS) {
                try {
                    listener.call(event);
                } catch (RuntimeException e) {
                    if (listener.wasStoppedBy(e)) throw e;
                    ErrorLog.record("listener", -1, listener + " threw " + e);
                    Log.warnOnce(listener.toString(), listener + " threw " + e);
                }
            }
        }
    }
}
