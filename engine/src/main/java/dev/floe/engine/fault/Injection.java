package dev.floe.engine.fault;

import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.state.ErrorLog;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Failures on purpose. Write {@code if (Injection.ENABLED && Point.SHORT_READ.fires())}, which compiles to nothing. */
public final class Injection {
    public static final boolean ENABLED = !FaultVariables.INJECT.get().isEmpty();

    /** A place where the engine can be made to fail. */
    public enum Point {
        ALLOCATION,
        REGISTRATION,
        SHORT_READ,
        SHORT_WRITE,
        CONNECTION_RESET,
        DELAY,
        SINGLE_COPY;

        /** Counts one pass, and tells whether it is to fail. */
        public boolean fires() {
            return FaultVariables.INJECT.get().contains(this) && draw(this);
        }
    }

    private static final long[] PASSES = new long[Point.values().length];

    private Injection() {}

    /** Passes the {@link Point#DELAY} point, and holds the thread when it fires. */
    public static void delay() {
        if (Point.DELAY.fires()) {
            LockSupport.parkNanos(FaultVariables.INJECT_DELAY.get().toNanos());
        }
    }

    private static synchronized boolean draw(Point point) {
        long pass = PASSES[point.ordinal()]++;
        boolean fails = pass >= FaultVariables.INJECT_AFTER.get()
                && isDrawn(FaultVariables.INJECT_SEED.get(), point, pass, FaultVariables.INJECT_ONE_IN.get());
        if (fails) ErrorLog.record("injected", -1, "fault_inject made " + ChoiceColumn.label(point) + " fire");
        return fails;
    }

    /** Depends on nothing but its arguments, so points and threads do not disturb each other's sequence. */
    static boolean isDrawn(long seed, Point point, long pass, long oneIn) {
        long stream = new SplittableRandom(seed * 31 + point.name().hashCode()).nextLong();
        return new SplittableRandom(stream + pass).nextLong(oneIn) == 0;
    }
}
