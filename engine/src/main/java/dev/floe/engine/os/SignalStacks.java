package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Map;

/** Gives threads a second stack for signals. Without one, a native stack overflow kills the process in silence. */
public final class SignalStacks {
    private static final CFunction SIGALTSTACK = CFunction.libc("sigaltstack");
    private static final long STACK_BYTES = 1 << 20;
    private static final Map<Thread, Long> STACKS = new HashMap<>();

    private SignalStacks() {}

    public static synchronized void guardCurrentThread() {
        Thread thread = Thread.currentThread();
        // A virtual thread changes carriers, and the signal stack belongs to the carrier.
        if (thread.isVirtual() || STACKS.containsKey(thread)) return;
        long stack = takeStack();
        if (stack < 0) return;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment description = arena.allocate(3 * Long.BYTES, Long.BYTES);
            description.set(ValueLayout.JAVA_LONG, 0, stack);
            description.set(ValueLayout.JAVA_LONG, 2 * Long.BYTES, STACK_BYTES);
            SIGALTSTACK.callInt(description.address(), 0);
        }
        STACKS.put(thread, stack);
    }

    private static long takeStack() {
        for (Map.Entry<Thread, Long> owner : STACKS.entrySet()) {
            if (!owner.getKey().isAlive()) {
                long stack = owner.getValue();
                STACKS.remove(owner.getKey());
                return stack;
            }
        }
        return Libc.MMAP.callLong(0, STACK_BYTES, Libc.PROT_READ_WRITE, Libc.MAP_PRIVATE_ANONYMOUS, -1, 0);
    }
}
