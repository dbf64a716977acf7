package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.SignalAction;
import java.util.concurrent.locks.ReentrantLock;

/** Puts back the signal handlers that libfabric or a provider's library replaces while it is set up. */
final class SignalGuard implements AutoCloseable {
    private static final int LAST_SIGNAL = 31;
    // A second guard would take the handlers that the first has yet to undo for the JVM's.
    private static final ReentrantLock ONE_AT_A_TIME = new ReentrantLock();

    private final SignalAction[] saved = new SignalAction[LAST_SIGNAL + 1];

    SignalGuard() {
        ONE_AT_A_TIME.lock();
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) saved[signal] = SignalAction.of(signal);
    }

    @Override
    public void close() {
        try {
            for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
                if (SignalAction.of(signal).handler() != saved[signal].handler()) saved[signal].install(signal);
            }
        } finally {
            ONE_AT_A_TIME.unlock();
        }
    }
}
