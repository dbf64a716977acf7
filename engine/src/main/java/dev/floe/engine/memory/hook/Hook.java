package dev.floe.engine.memory.hook;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.memory.guard.AllocationTrace;
import dev.floe.engine.memory.guard.GuardMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A user's function that the engine calls when memory comes or goes. It is never entered twice on one thread. */
public final class Hook<T> {
    private final String label;
    private final Consumer<T> function;
    private final AllocationTrace registered = AllocationTrace.capture(GuardMode.mode());
    private final Set<Thread> inside = ConcurrentHashMap.newKeySet(1);
    private volatile @Nullable FloeException lastStop;

    public Hook(String label, Consumer<T> function) {
        this.label = label;
        this.function = function;
    }

    public void call(T argument) {
        refuseReentry();
        inside.add(Thread.currentThread());
        try {
            function.accept(argument);
        } finally {
            inside.remove(Thread.currentThread());
        }
    }

    public void refuseReentry() {
        if (!inside.contains(Thread.currentThread())) return;
        FloeException stop = Faults.violation(
                "hook recursion: " + label + " led back to itself, and was stopped before a second call"
                        + registered.line("it was registered") + "\n  The cycle, from the hook to its own call:"
                        + String.join("", cycle()));
        lastStop = stop;
        throw stop;
    }

    /** Whether an exception is this hook's refusal of a re-entry, rather than the function's own. */
    boolean wasStoppedBy(Throwable thrown) {
        return thrown.equals(lastStop);
    }

    /** The frames inside the outermost running hook, outermost first. */
    private static List<String> cycle() {
        List<String> calls = new ArrayList<>();
        boolean inHook = false;
        for (StackTraceElement frame : List.of(new Throwable().getStackTrace()).reversed()) {
            if (frame.getClassName().equals(Hook.class.getName())) {
                inHook = true;
            } else if (inHook) {
                calls.add("\n      -> " + frame);
            }
        }
        return calls;
    }

    @Override
    public String toString() {
        return label + " from " + registered.site();
    }
}
