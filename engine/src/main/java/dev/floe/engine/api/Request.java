package dev.floe.engine.api;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation in flight. Its buffer belongs to the engine until it is done.
 *
 * <p>End each request with exactly one of {@link #await()}, {@link #whenDone} and {@link #toFuture()}. As after
 * {@code MPI_Wait}, the engine then reuses the object, so do not touch it again. A request follows its worker's
 * threading rule.
 */
public abstract class Request {
    // A class, because the JIT checks each store into an array of an interface type, at a good part of a send's cost.

    /** Only the engine extends this class, so later releases may add methods. */
    protected Request() {}

    /**
     * Drives the worker until the request is done, and ends it. An interrupt abandons the request.
     *
     * @return what a receive matched, else {@link Status#NONE}
     * @throws RequestException if it failed; the buffer is the caller's again all the same
     */
    public abstract Status await();

    /** Drives the worker once, and tells whether {@link #await()} would return or throw at once. */
    public abstract boolean test();

    /** Drives the worker for at most this long, and tells whether the request is done. It does not end the request. */
    public abstract boolean test(Duration timeout);

    /**
     * Cancels a receive that has not matched, or a send of which nothing has left. The request must still be ended,
     * and then fails as {@link RequestException.Kind#CANCELLED}.
     *
     * @return false if it is too late, and the request takes its course
     */
    public abstract boolean cancel();

    /**
     * Ends the request, and calls back when it is done: in the thread that drives the worker, or in the calling thread if
     * it is done already. The callback may start requests, but must not wait for any.
     */
    public abstract void whenDone(Callback callback);

    /**
     * Ends the request, and gives a future that is completed as {@link #whenDone} would call back. Waiting for the future
     * does not drive the worker, so block on it only with a thread-safe worker. Cancelling the future, or letting it time
     * out, does not cancel the request: the buffer then stays the engine's.
     */
    public final CompletableFuture<Status> toFuture() {
        CompletableFuture<Status> future = new CompletableFuture<>();
        whenDone((status, failure) -> {
            if (failure == null) future.complete(status);
            else future.completeExceptionally(failure);
        });
        return future;
    }

    /** Hears the outcome of a request. What it throws is logged, and does not harm the worker. */
    @FunctionalInterface
    public interface Callback {
        /** Called once; {@code failure} is null on success. */
        void done(Status status, @Nullable RequestException failure);
    }
}
