package dev.floe.engine.api;

import org.jspecify.annotations.Nullable;

/** A mistake or a failure that Floe can explain. The message names the cause and, where there is one, the cure. */
public class FloeException extends RuntimeException {
    /** Creates an exception with a message that is fit to show to a user. */
    public FloeException(String message) {
        super(message);
    }

    /** Creates an exception that keeps its underlying cause. */
    public FloeException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
