package dev.floe.engine.tool.internal;

import dev.floe.engine.tool.Measurement;
import dev.floe.engine.tool.PerformanceVariable;
import dev.floe.engine.tool.Session;
import dev.floe.engine.tool.StaleHandleException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Owns measurements. */
final class ToolSession implements Session {
    private final Lifetime tools;
    private final Lifetime lifetime = new Lifetime("the session");
    private final List<Measurement> counting = new ArrayList<>();
    private final List<Measurement> watermarks = new ArrayList<>();

    ToolSession(Lifetime tools) {
        this.tools = tools;
    }

    @Override
    public synchronized Measurement measure(PerformanceVariable variable) {
        requireOpen();
        if (!(variable instanceof PerformanceItem item)) {
            throw new IllegalArgumentException(variable.name() + " does not come from Floe's tool interface");
        }
        item.requireValid();
        Measurement measurement = new SessionMeasurement(lifetime, item);
        if (!item.isContinuous()) counting.add(measurement);
        if (item.peak() != null) watermarks.add(measurement);
        return measurement;
    }

    @Override
    public void startAll() {
        forAll(counting, Measurement::start);
    }

    @Override
    public void stopAll() {
        forAll(counting, Measurement::stop);
    }

    @Override
    public void resetAll() {
        forAll(counting, Measurement::reset);
        forAll(watermarks, Measurement::reset);
    }

    @Override
    public synchronized void close() {
        lifetime.end();
        counting.clear();
        watermarks.clear();
    }

    private synchronized void forAll(List<Measurement> measurements, Consumer<Measurement> action) {
        requireOpen();
        for (Measurement measurement : measurements) {
            try {
                action.accept(measurement);
            } catch (StaleHandleException _) {
                // As with MPI_T_PVAR_ALL_HANDLES, one that does not apply is skipped.
            }
        }
    }

    private void requireOpen() {
        Lifetime.require("The session", lifetime.whyEnded().or(tools::whyEnded));
    }
}
