package dev.floe.engine.os;

/** Takes the engine's clock over until it is closed. */
public final class ManualClock implements AutoCloseable {
    private long millis = 1_000_000_000_000L;

    public ManualClock() {
        Clock.hold(millis, millis);
    }

    public void tick() {
        millis += Clock.TICK_MILLIS;
        Clock.hold(millis, millis);
    }

    @Override
    public void close() {
        Clock.release();
    }
}
