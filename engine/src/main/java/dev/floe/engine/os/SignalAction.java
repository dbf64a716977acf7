package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** What the process does at one signal: libc's {@code struct sigaction}. A new one is the default action. */
public final class SignalAction {
    private static final CFunction SIGACTION = CFunction.libc("sigaction");
    // The same on x86-64 and AArch64: the handler, a mask of 128 bytes, the flags, the restorer.
    private static final int BYTES = 152;
    private static final int FLAGS_OFFSET = 136;

    private final MemorySegment action = Arena.ofAuto().allocate(BYTES, Long.BYTES);

    public static SignalAction of(int signal) {
        SignalAction present = new SignalAction();
        SIGACTION.callInt(present.action, signal, 0, present.action.address(), 0, 0, 0);
        return present;
    }

    /** The handler's address, which is 0 for the default action. */
    public long handler() {
        return action.get(ValueLayout.JAVA_LONG, 0);
    }

    SignalAction addFlag(int flag) {
        action.set(ValueLayout.JAVA_INT, FLAGS_OFFSET, action.get(ValueLayout.JAVA_INT, FLAGS_OFFSET) | flag);
        return this;
    }

    public void install(int signal) {
        SIGACTION.callInt(action, signal, action.address(), 0, 0, 0, 0);
    }
}
