package dev.floe.engine.protocol;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' callbacks. One that starts a request which is done at once calls the next from inside itself, so past a
 * certain depth they queue up for the outermost instead of overflowing the stack.
 */
final class Callbacks {
    private static final int DEEPEST = 16;
    private static final ThreadLocal<Callbacks> OF_THREAD = ThreadLocal.withInitial(Callbacks::new);

    private final ArrayDeque<Deferred> deferred = new ArrayDeque<>();
    private int depth;

    private record Deferred(
            Request.Callback callback,
            Status status,
            @Nullable RequestException failure) {}

    private Callbacks() {}

    static void run(Request.Callback callback, Status status, @Nullable RequestException failure) {
        Callbacks own = OF_THREAD.get();
        if (own.depth == DEEPEST) {
            own.deferred.addLast(new Deferred(callback, status, failure));
            return;
        }
        own.call(callback, status, failure);
        while (own.depth == 0 && !own.deferred.isEmpty()) {
            Deferred next = own.deferred.removeFirst();
            own.call(next.callback, next.status, next.failure);
        }
    }

    private void call(Request.Callback callback, Status status, @Nullable RequestException failure) {
        depth++;
        try {
            callback.done(status, failure);
        } catch (Throwable e) {
            Core.reportUserFailure("a request's callback", -1, e);
        } finally {
            depth--;
        }
    }
}
