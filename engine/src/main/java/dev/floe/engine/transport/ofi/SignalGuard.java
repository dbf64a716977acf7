package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;

/** Puts back the signal handlers that libfabric or a provider's library replaces while it is set up. */
final class SignalGuard implements AutoCloseable {
    private static final CFunction SIGACTION = CFunction.libc("sigaction");
    private static final int LAST_SIGNAL = 31;
    private static final int ACTION_BYTES = 152;
    // A second guard would take the handlers that the first has yet to undo for the JVM's.
    private static final ReentrantLock ONE_AT_A_TIME = new ReentrantLock();

    private final Arena arena = Arena.ofConfined();
    private final MemorySegment[] saved = new MemorySegment[LAST_SIGNAL + 1];

    SignalGuard() {
        ONE_AT_A_TIME.lock();
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) saved[signal] = read(signal);
    }

    private MemorySegment read(int signal) {
        MemorySegment action = arena.allocate(ACTION_BYTES, Long.BYTES);
        SIGACTION.callInt(signal, 0, action.address());
        return action;
    }

    @Override
    public void close() {
        try (arena) {
            for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
                boolean replaced =
                        read(signal).asSlice(0, Long.BYTES).mismatch(saved[signal].asSlice(0, Long.BYTES)) >= 0;
                if (replaced) SIGACTION.callInt(signal, saved[signal].address(), 0);
            }
        } finally {
            ONE_AT_A_TIME.unlock();
        }
    }
}
