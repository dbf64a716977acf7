package dev.floe.engine.protocol;

/** A queue that a pending request is in, and must leave when it fails. */
public interface OperationQueue {
    void remove(Operation request);
}
