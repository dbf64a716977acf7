package dev.floe.engine.os;

/** The time of day at the cost of one load. A daemon thread advances it; hot paths read it for ages and chores. */
public final class Clock {
    public static final long TICK_MILLIS = 50;

    private static volatile long millis = System.currentTimeMillis();
    private static final long ORIGIN = millis - System.nanoTime() / 1_000_000;
    private static volatile long elapsed = millis;
    private static boolean held;

    static {
        Threads.startDaemon("floe-clock", Clock::tick);
    }

    private Clock() {}

    /** Milliseconds since the epoch, up to one tick old. */
    public static long coarseMillis() {
        return millis;
    }

    /** For durations: it is as coarse, but does not follow when the time of day is set. */
    public static long elapsedMillis() {
        return elapsed;
    }

    /** Stops the clock at this time until {@link #release}, so that a simulation decides when ticks happen. */
    static synchronized void hold(long timeOfDay, long elapsedTime) {
        held = true;
        elapsed = elapsedTime;
        millis = timeOfDay;
    }

    static synchronized void release() {
        held = false;
        advance();
    }

    private static synchronized void advance() {
        if (held) return;
        elapsed = ORIGIN + System.nanoTime() / 1_000_000;
        millis = System.currentTimeMillis();
    }

    private static void tick() {
        while (true) {
            Threads.rest(TICK_MILLIS);
            advance();
        }
    }
}
