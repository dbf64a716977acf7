package dev.floe.engine.protocol;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import java.time.Duration;

/** A request that was done before its call returned. One object stands for all, so quick sends need none. */
public enum Done implements Request {
    REQUEST;

    @Override
    public Status await() {
        return Status.NONE;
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
        Operations.notify(callback, Status.NONE, null);
    }
}
