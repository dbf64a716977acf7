package dev.floe.engine.tool;

/** A group of measurements. Safe on any thread. After its close, it and they throw {@link StaleHandleException}. */
public interface Session extends AutoCloseable {
    /** Adds a measurement of a valid variable. Unless the variable is continuous, it begins stopped and at zero. */
    Measurement measure(PerformanceVariable variable);

    /** Starts each measurement that is valid and not continuous. */
    void startAll();

    /** Stops each measurement that is valid and not continuous. */
    void stopAll();

    /** Resets each valid measurement of a counter, an aggregate, a timer or a watermark. */
    void resetAll();

    /** Ends the session. A second call does nothing. */
    @Override
    void close();
}
