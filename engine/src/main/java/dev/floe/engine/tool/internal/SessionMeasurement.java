package dev.floe.engine.tool.internal;

import dev.floe.engine.tool.Measurement;
import dev.floe.engine.tool.PerformanceVariable;
import dev.floe.engine.tool.PerformanceVariable.Kind;
import org.jspecify.annotations.Nullable;

/** Counts the growth of the engine's figure while it is started, so that it never has to write that figure. */
final class SessionMeasurement implements Measurement {
    private final Lifetime session;
    private final PerformanceItem variable;
    private boolean started;
    private long count;
    private long lastSample;
    private Peak.@Nullable SinceReset watermark;

    SessionMeasurement(Lifetime session, PerformanceItem variable) {
        this.session = session;
        this.variable = variable;
    }

    @Override
    public PerformanceVariable variable() {
        return variable;
    }

    @Override
    public synchronized void start() {
        requireCounting("started");
        if (!started) lastSample = (Long) variable.sample();
        started = true;
    }

    @Override
    public synchronized void stop() {
        requireCounting("stopped");
        catchUp();
        started = false;
    }

    @Override
    public void reset() {
        readAndReset();
    }

    @Override
    public synchronized long readAndReset() {
        Peak peak = variable.peak();
        if (peak != null) return resetWatermark(peak);
        requireCounting("reset");
        catchUp();
        long counted = count;
        count = 0;
        return counted;
    }

    private long resetWatermark(Peak peak) {
        requireValid();
        if (watermark != null) return watermark.readAndReset();
        watermark = peak.new SinceReset();
        watermark.readAndReset();
        return (Long) variable.sample();
    }

    @Override
    public long read() {
        if (figure() instanceof Long whole) return whole;
        throw unsuited(
                "is not a whole number. Use " + (variable.kind() == Kind.GENERIC ? "readText" : "readDouble") + "()");
    }

    @Override
    public double readDouble() {
        if (figure() instanceof Number number) return number.doubleValue();
        throw unsuited("is not a number. Use readText()");
    }

    @Override
    public String readText() {
        return variable.kind() == Kind.STATE ? variable.states().get((int) read()) : figure().toString();
    }

    private synchronized Object figure() {
        requireValid();
        if (watermark != null) return watermark.read();
        if (variable.isContinuous()) return variable.sample();
        catchUp();
        return count;
    }

    /** A sample can be low for a moment, while a row is being changed; the next one makes up for it. */
    private void catchUp() {
        if (!started) return;
        long sample = Math.max(lastSample, (Long) variable.sample());
        count += sample - lastSample;
        lastSample = sample;
    }

    private void requireCounting(String action) {
        requireValid();
        if (variable.isContinuous()) throw unsuited("is continuous, so it cannot be " + action);
    }

    private void requireValid() {
        Lifetime.require(
                "The measurement of " + variable.name(), session.whyEnded().or(variable::whyStale));
    }

    private UnsupportedOperationException unsuited(String why) {
        return new UnsupportedOperationException(variable.name() + " " + why + ".");
    }
}
