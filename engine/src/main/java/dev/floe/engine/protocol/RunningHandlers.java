package dev.floe.engine.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The handlers of active messages that one thread is inside. A handler may forward its message through any worker, so
 * the sends that could read a message are known by their thread.
 */
public final class RunningHandlers {
    private static final ThreadLocal<@Nullable RunningHandlers> OF_THREAD = new ThreadLocal<>();

    private final Thread thread = Thread.currentThread();
    // A handler may poll another worker, and so run that one's handlers.
    private final List<Consumer<Operation>> outer = new ArrayList<>();
    // It stays after its handler has returned, because storing a reference costs the collector's barrier.
    private Consumer<Operation> innermost = _ -> {};
    private int depth;

    private RunningHandlers() {}

    /** Those of the calling thread. {@code last} is an earlier result, which saves the look-up. */
    @SuppressWarnings("ReferenceEquality")
    public static RunningHandlers ofThread(@Nullable RunningHandlers last) {
        if (last != null && last.thread == Thread.currentThread()) return last;
        RunningHandlers own = OF_THREAD.get();
        if (own == null) {
            own = new RunningHandlers();
            OF_THREAD.set(own);
        }
        return own;
    }

    /** Until {@link #leave}, tells the listener of the thread's sends whose buffers are yet to be read. */
    @SuppressWarnings("ReferenceEquality")
    public void enter(Consumer<Operation> listener) {
        if (depth++ > 0) outer.add(innermost);
        if (innermost != listener) innermost = listener;
    }

    public void leave() {
        if (--depth > 0) innermost = outer.removeLast();
    }

    static void noteSend(Operation send) {
        RunningHandlers own = OF_THREAD.get();
        if (own == null || own.depth == 0) return;
        own.innermost.accept(send);
        for (int i = 0; i < own.outer.size(); i++) own.outer.get(i).accept(send);
    }
}
