package dev.floe.engine.variable;

/** Undoes a subscription, a hold or an override. Closing twice is harmless. */
public interface Handle extends AutoCloseable {
    @Override
    void close();
}
