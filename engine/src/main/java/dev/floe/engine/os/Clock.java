package dev.floe.engine.os;

/** The time of day at the cost of one load. A daemon thread advances it; hot paths read it for ages and chores. */
public final class Clock {
    public static final long TICK_MILLIS = 50;

    private static volatile long millis = System.currentTimeMillis();
    private static boolean held;

    static {
        Threads.startDaemon("floe-clock", Clock::tick);
    }

    private Clock() {}

    /** Milliseconds since the epoch, up to one tick old. */
    public static long coarseMillis() {
        return millis;
    }

    /** Stops the clock at this time until {@link #release}, so that a simulation decides when ticks happen. */
    static synchronized void hold(long at) {
        held = true;
        millis = at;
    }

    static synchronized void release() {
        held = false;
        advance();
    }

    private static synchronized void advance() {
        if (!held) millis = System.currentTimeMillis();
    }

    private static void tick() {
        while (true) {
            Threads.rest(TICK_MILLIS);
            advance();
        }
    }
}
