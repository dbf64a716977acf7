package dev.floe.engine.protocol;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.rows.WorkerErrors;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' callbacks. One that starts a request which is done at once calls the next from inside itself, so past a
 * certain depth they queue up for the outermost instead of overflowing the stack.
 */
final class Callbacks {
    private static final int MAX_DEPTH = 16;
    private static final ThreadLocal<Callbacks> OF_THREAD = ThreadLocal.withInitial(Callbacks::new);

    private final ArrayDeque<Deferred> deferred = new ArrayDeque<>();
    private int depth;
    private boolean hasDeferred;

    private record Deferred(
            Request.Callback callback,
            Status status,
            @Nullable RequestException failure) {}

    /** For callers that cannot tell whether they are a worker's only thread. */
    static Callbacks ofThread() {
        return OF_THREAD.get();
    }

    boolean isRunning() {
        return depth > 0;
    }

    void run(Request.Callback callback, Status status, @Nullable RequestException failure) {
        run(callback, status, failure, null);
    }

    /** {@code polled} is the worker whose poll calls back, if one does. */
    void run(
            Request.Callback callback, Status status, @Nullable RequestException failure, @Nullable Operations polled) {
        if (depth == MAX_DEPTH) {
            deferred.addLast(new Deferred(callback, status, failure));
            hasDeferred = true;
            return;
        }
        call(callback, status, failure, polled);
        if (hasDeferred && depth == 0) runDeferred();
    }

    private void runDeferred() {
        while (!deferred.isEmpty()) {
            Deferred next = deferred.removeFirst();
            call(next.callback, next.status, next.failure, null);
        }
        hasDeferred = false;
    }

    private void call(
            Request.Callback callback, Status status, @Nullable RequestException failure, @Nullable Operations polled) {
        depth++;
        try {
            callback.done(status, failure);
        } catch (Throwable e) {
            if (polled != null) polled.reportUserFailure("a request's callback", -1, e);
            else WorkerErrors.reportUserFailure("a request's callback", -1, e);
        } finally {
            depth--;
        }
    }
}
