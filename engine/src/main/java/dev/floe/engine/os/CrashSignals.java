package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Widens the reach of the JVM's own crash handler. No Java code ever runs in a signal handler. */
public final class CrashSignals {
    private static final CFunction SIGACTION = CFunction.libc("sigaction");
    private static final int SIGABRT = 6;
    private static final int SIGSEGV = 11;
    private static final int[] USED_BY_JVM = {4, 7, 8, SIGSEGV};
    private static final int SA_ONSTACK = 0x08000000;
    private static final int SA_RESETHAND = 0x80000000;

    // struct sigaction is the same on x86-64 and AArch64: the handler, a mask of 128 bytes, the flags, the restorer.
    private static final int ACTION_BYTES = 152;
    private static final int FLAGS_OFFSET = 136;

    private final MemorySegment[] saved = new MemorySegment[USED_BY_JVM.length];

    /** Lets the handler run on a thread's signal stack, and gives it aborts too, unless something else takes them. */
    public CrashSignals() {
        write(SIGSEGV, withFlag(read(SIGSEGV), SA_ONSTACK));
        if (read(SIGABRT).get(ValueLayout.JAVA_LONG, 0) == 0) {
            // Only once, because the handler itself ends the process with an abort.
            write(SIGABRT, withFlag(read(SIGSEGV), SA_RESETHAND));
        }
        for (int i = 0; i < saved.length; i++) saved[i] = read(USED_BY_JVM[i]);
    }

    /**
     * Puts back the handlers that the JVM replaces when it crashes. Compiled code needs them for null checks and
     * safepoints, so without them the other threads of a frozen process soon hang.
     */
    public void restore() {
        // The crash ends in an abort, which is no second fault.
        write(SIGABRT, Arena.global().allocate(ACTION_BYTES, Long.BYTES));
        for (int i = 0; i < saved.length; i++) write(USED_BY_JVM[i], saved[i]);
    }

    private static MemorySegment read(int signal) {
        MemorySegment action = Arena.global().allocate(ACTION_BYTES, Long.BYTES);
        SIGACTION.callInt(signal, 0, action.address());
        return action;
    }

    private static void write(int signal, MemorySegment action) {
        SIGACTION.callInt(signal, action.address(), 0);
    }

    private static MemorySegment withFlag(MemorySegment action, int flag) {
        action.set(ValueLayout.JAVA_INT, FLAGS_OFFSET, action.get(ValueLayout.JAVA_INT, FLAGS_OFFSET) | flag);
        return action;
    }
}
