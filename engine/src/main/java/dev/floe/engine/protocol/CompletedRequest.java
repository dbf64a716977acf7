package dev.floe.engine.protocol;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A request that was done before its call returned. It is immutable, so one object stands for all that have the same
 * status, and quick operations need none of their own.
 */
public final class CompletedRequest extends Request {
    /** A request that received no message. */
    public static final CompletedRequest REQUEST = new CompletedRequest(Status.NONE, null);

    private final Status status;
    // Copies, which spare the hot paths a load.
    private final long tag;
    private final long length;
    private final @Nullable Callbacks callbacks;

    /** {@code callbacks} are those of the only thread that will see this request, if there is just one. */
    CompletedRequest(Status status, @Nullable Callbacks callbacks) {
        this.status = status;
        tag = status.tag();
        length = status.length();
        this.callbacks = callbacks;
    }

    /** Whether this stands for a message with this tag and length. */
    public boolean describes(long otherTag, long otherLength) {
        return tag == otherTag && length == otherLength;
    }

    public long tag() {
        return tag;
    }

    public long length() {
        return length;
    }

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
        (callbacks != null ? callbacks : Callbacks.ofThread()).run(callback, status, null);
    }
}
