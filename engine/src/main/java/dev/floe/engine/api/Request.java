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
public interface Request {
    /**
     * Drives the worker until the request is done, and ends it. An interrupt abandons the request.
     *
     * @return what a receive matched, else {@link Status#NONE}
     * @throws RequestException if it failed; the buffer is the caller's again all the same
     */
    Status await();

    /** Drives the worker once, and tells whether {@link #await()} would return or throw at once. */
    boolean test();

    /** Drives the worker for at most this long, and tells whether the request is done. It does not end the request. */
    boolean test(Duration timeout);

    /**
     * Cancels a receive that has not matched, or a send of which nothing has left. The request must still be ended,
     * and then fails as {@link RequestException.Kind#CANCELLED}.
     *
     * @return false if it is too late, and the request takes its course
     */
    boolean cancel();

    /**
     * Ends the request, and calls back when it is done: in the thread that drives the worker, or in the calling thread if
     * it is done already. The callback may start requests, but must not wait for any.
     */
    void whenDone(Callback callback);

    /** Ends the request, and gives a future that is completed as {@link #whenDone} would call back. */
    default CompletableFuture<Status> toFuture() {
        CompletableFuture<Status> future = new CompletableFuture<>();
        whenDone((status, failure) -> {
            if (failure == null) future.complete(status);
            else future.completeExceptionally(failure);
        });
        return future;
    }

    /** Hears the outcome of a request. What it throws is logged, and does not harm the worker. */
    @FunctionalInterface
    interface Callback {
        /** Called once; {@code failure} is null on success. */
        void done(Status status, @Nullable RequestException failure);
    }
}
