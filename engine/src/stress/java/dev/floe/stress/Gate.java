package dev.floe.stress;

import java.util.concurrent.atomic.AtomicInteger;

/** Starts two actors together. jcstress lets the quicker run far ahead, so that the two seldom meet on one state. */
final class Gate {
    private static final int MAX_SPINS = 10_000;

    private final AtomicInteger arrived = new AtomicInteger();

    void pass() {
        arrived.incrementAndGet();
        for (int spins = 0; arrived.get() < 2 && spins < MAX_SPINS; spins++) Thread.onSpinWait();
    }
}
