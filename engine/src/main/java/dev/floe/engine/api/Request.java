package dev.floe.engine.api;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation in flight. Its buffer belongs to the engine until it is done.
 *
 * <p>End each request with exactly one of {@link #await()}, {@link #whenDone} and the two futures. As after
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

    /**
     * Like {@link #toFuture()}, but cancelling the future or completing it exceptionally, as its {@code orTimeout} does,
     * also gives the request up, however far it has come. That is safe on any thread. The buffer is then the caller's again:
     * at once on a thread-safe worker, and on another as soon as the worker's current call, if there is one, has returned.
     */
    public final CompletableFuture<Status> toCancellableFuture() {
        CancellableFuture future = new CancellableFuture(canceller());
        whenDone(future);
        return future;
    }

    private static final class CancellableFuture extends CompletableFuture<Status> implements Callback {
        private final Runnable canceller;
        private volatile boolean givenUp;

        CancellableFuture(Runnable canceller) {
            this.canceller = canceller;
        }

        @Override
        public void done(Status status, @Nullable RequestException failure) {
            if (failure == null) complete(status);
            else if (!givenUp) super.completeExceptionally(failure);
        }

        // The request goes first, since a dependent stage may reuse the buffer.
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            giveUp();
            return super.cancel(mayInterruptIfRunning);
        }

        @Override
        public boolean completeExceptionally(Throwable cause) {
            Objects.requireNonNull(cause);
            giveUp();
            return super.completeExceptionally(cause);
        }

        private void giveUp() {
            givenUp = true;
            if (!isDone()) canceller.run();
        }
    }

    /** For the engine: what gives this use of the request up, from any thread. */
    protected Runnable canceller() {
        return () -> {};
    }

    /**
     * Makes the request fail as {@link RequestException.Kind#TIMEOUT} unless it is done in this time, however far it has
     * come. A send that fails so may have arrived or not. The worker looks about every 50 ms while it is driven; a time of
     * zero or less takes effect at once. A later call replaces the time. It does not end the request.
     *
     * @return this request
     */
    public Request orTimeout(Duration timeout) {
        Objects.requireNonNull(timeout);
        return this;
    }

    /**
     * Awaits and ends every request, also after one has failed.
     *
     * @return their statuses, in the same order
     * @throws RequestException of the first that failed, with those of the others suppressed
     */
    public static List<Status> awaitAll(List<? extends Request> requests) {
        List<Status> statuses = new ArrayList<>(requests.size());
        RequestException first = null;
        for (Request request : requests) {
            try {
                statuses.add(request.await());
            } catch (RequestException e) {
                if (first == null) first = e;
                else first.addSuppressed(e);
            }
        }
        if (first != null) throw first;
        return Collections.unmodifiableList(statuses);
    }

    /**
     * Drives the worker until one of its requests is done, and gives the index of the first that is. It ends none: take that
     * one out of the list and {@linkplain #await() await} it.
     *
     * @throws IllegalArgumentException if the list is empty, or has pending requests of several workers
     * @throws RequestException of kind {@code INTERRUPTED}, which leaves all of them pending
     */
    public static int awaitAny(List<? extends Request> requests) {
        if (requests.isEmpty()) throw new IllegalArgumentException("There is no request to wait for.");
        Request first = requests.getFirst();
        return first.awaitAnyOf(requests);
    }

    /** For the engine: {@link #awaitAny} for a list that starts with this request. */
    protected int awaitAnyOf(List<? extends Request> requests) {
        return 0;
    }

    /** Hears the outcome of a request. What it throws is logged, and does not harm the worker. */
    @FunctionalInterface
    public interface Callback {
        /** Called once; {@code failure} is null on success. */
        void done(Status status, @Nullable RequestException failure);
    }
}
