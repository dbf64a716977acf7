package dev.floe.engine.protocol;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import java.time.Duration;

/**
 * A request that was done before its call returned. It is immutable, so one object stands for all that have the same
 * status, and quick operations need none of their own.
 */
public record Done(Status status) implements Request {
    /** A request that received no message. */
    public static final Done REQUEST = new Done(Status.NONE);

    @Override
    public Status await() {
        return status;
    }

    @Override
    public boolean test() {
        return true;
    }

    @Override
    public boolean test(Duration timeout) {
        return true;
    }

    @Override
    public boolean cancel() {
        return false;
    }

    @Override
    public void whenDone(Callback callback) {
        Callbacks.run(callback, status, null);
    }
}
