package dev.floe.engine.tool;

import dev.floe.engine.api.FloeException;

/** Something was used after what it belongs to was closed. The message names both, and the call that closed it. */
public final class StaleHandleException extends FloeException {
    /** Creates an exception with a message that is fit to show to a user. */
    public StaleHandleException(String message) {
        super(message);
    }
}
