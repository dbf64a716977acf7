package dev.floe.engine.os;

/** Widens the reach of the JVM's own crash handler. No Java code ever runs in a signal handler. */
public final class CrashSignals {
    private static final int SIGABRT = 6;
    private static final int SIGSEGV = 11;
    private static final int[] USED_BY_JVM = {4, 7, 8, SIGSEGV};
    private static final int SA_ONSTACK = 0x08000000;
    private static final int SA_RESETHAND = 0x80000000;

    private final SignalAction[] saved = new SignalAction[USED_BY_JVM.length];
    private final SignalAction byDefault = new SignalAction();

    /** Lets the handler run on a thread's signal stack, and gives it aborts too, unless something else takes them. */
    public CrashSignals() {
        SignalAction.of(SIGSEGV).addFlag(SA_ONSTACK).install(SIGSEGV);
        if (SignalAction.of(SIGABRT).handler() == 0) {
            // Only once, because the handler itself ends the process with an abort.
            SignalAction.of(SIGSEGV).addFlag(SA_RESETHAND).install(SIGABRT);
        }
        for (int i = 0; i < saved.length; i++) saved[i] = SignalAction.of(USED_BY_JVM[i]);
    }

    /**
     * Puts back the handlers that the JVM replaces when it crashes. Compiled code needs them for null checks and
     * safepoints, so without them the other threads of a frozen process soon hang.
     */
    public void restore() {
        // The crash ends in an abort, which is no second fault.
        byDefault.install(SIGABRT);
        for (int i = 0; i < saved.length; i++) saved[i].install(USED_BY_JVM[i]);
    }
}
